import { defineConfig } from 'ghostloop';

export default defineConfig({
  games: ['games/chase'],
  services: ['chat', 'friends', 'championships', 'events'],
});
