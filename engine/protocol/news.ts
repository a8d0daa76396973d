/** Word from a service to a room's players, outside the game's step. It may be lost. */
export interface News {
  /** Which service speaks, such as 'chat'. */
  readonly topic: string;
  /** JSON, whose form follows from the topic. */
  readonly body: unknown;
}

/** JSON, like a notice. */
export function writeNews({ topic, body }: News): string {
  return JSON.stringify({ topic, body });
}

export function readNews(text: string): News | undefined {
  try {
    const { topic, body }: Partial<Record<keyof News, unknown>> = JSON.parse(text);
    return typeof topic === 'string' ? { topic, body } : undefined;
  } catch {
    return undefined;
  }
}
