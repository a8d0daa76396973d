/** What the platform can tell a client beside views, and whether the match is over for it. */
const NOTICES = {
  'malformed-message': { isFinal: false, message: 'The message is not one of this protocol.' },
  'oversized-message': { isFinal: false, message: 'The message is too long.' },
  left: { isFinal: true, message: 'You have left the match.' },
  replaced: { isFinal: true, message: 'You are playing this match somewhere else now.' },
  'seat-lost': { isFinal: true, message: 'You were away too long, and your seat was given up.' },
  removed: { isFinal: true, message: 'You were removed from this match.' },
  banned: { isFinal: true, message: 'You may no longer play this game.' },
  stopped: { isFinal: true, message: 'This match was stopped.' },
  'room-closed': { isFinal: true, message: 'This match is over.' },
  'at-capacity': { isFinal: true, message: 'All rooms are in use. Try again in a few minutes.' },
  'too-many-rooms': {
    isFinal: true,
    message: 'You have too many matches running. Leave one first.',
  },
  'out-of-minutes': { isFinal: true, message: "Today's playing time is used up." },
  'too-long': { isFinal: true, message: 'This match has reached its time limit.' },
  idle: { isFinal: true, message: 'Nobody has played for a while, so the match is paused.' },
  'nobody-playing': { isFinal: true, message: 'Nobody is playing in this room just now.' },
  flooding: { isFinal: true, message: 'This connection sent too many messages, and was closed.' },
  'stale-client': { isFinal: true, message: 'The game has been updated. Reload the page.' },
  'game-changed': { isFinal: true, message: 'The game was updated, so this match had to end.' },
  'game-error': { isFinal: true, message: 'The game ran into an error, so this match had to end.' },
} as const;

export type NoticeCode = keyof typeof NOTICES;

export interface Notice {
  readonly code: NoticeCode;
  readonly message: string;
}

export function isNoticeCode(code: unknown): code is NoticeCode {
  return typeof code === 'string' && Object.hasOwn(NOTICES, code);
}

export function isFinal(code: NoticeCode): boolean {
  return NOTICES[code].isFinal;
}

/** Notices are JSON, so that a person, or a client of any version, can read them. */
export function writeNotice(code: NoticeCode, detail?: string): string {
  const { message } = NOTICES[code];
  return JSON.stringify({ code, message: detail === undefined ? message : `${message} ${detail}` });
}

/** No base64 starts with a brace. */
export function isJsonFrame(text: string): boolean {
  return text.startsWith('{');
}

/** `undefined` for other JSON, such as API Gateway's own error envelopes. */
export function readNotice(text: string): Notice | undefined {
  try {
    const parsed: unknown = JSON.parse(text);
    if (typeof parsed !== 'object' || parsed === null) return undefined;
    if (!('code' in parsed && 'message' in parsed) || !isNoticeCode(parsed.code)) return undefined;
    return { code: parsed.code, message: String(parsed.message) };
  } catch {
    return undefined;
  }
}
