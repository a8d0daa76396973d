/** The most cells along either side of a map. */
export const MAX_SIDE_CELLS = 2048;

/** Four times the largest map saved as UTF-16, so only a file that is no map reaches it. */
export const MAX_FILE_BYTES = MAX_SIDE_CELLS * MAX_SIDE_CELLS * 8;
