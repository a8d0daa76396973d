export { createTestRoom, type TestRoom, type TestRoomSetup } from './test-room.ts';
