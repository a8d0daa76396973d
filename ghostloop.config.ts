import { defineConfig } from 'ghostloop';

export default defineConfig({
  games: [
    { folder: 'games/chase', maps: { labyrinth: { maze: { width: 51, height: 51, seed: 7 } } } },
  ],
  services: ['chat', 'friends', 'championships', 'events'],
});
