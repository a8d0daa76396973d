/** The site's folder for files whose names hold a hash of their content. */
export const HASHED_FOLDER = 'assets';
