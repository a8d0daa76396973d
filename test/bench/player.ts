import type { GameBuild } from '../../engine/game/build.ts';
import { Random } from '../../engine/game/random.ts';
import type { Match } from '../../engine/room/match.ts';
import { RemoteMatch } from '../../web-client/sdk/wire/remote-match.ts';
import { VirtualClock } from '../support/virtual-clock.ts';

const COMMANDS_PER_SECOND = 3;

/** Each way between the phone and the master. Commands are repeated until they are acknowledged. */
const ONE_WAY_MS = 40;

/** The real client SDK, playing the game's `script` in game time over a socket in memory. */
export class Player {
  readonly clock = new VirtualClock();
  readonly match: RemoteMatch;
  commandCount = 0;
  /** The newest message to have reached the mailbox. */
  mail: string | undefined;
  readonly #events = new EventTarget();
  readonly #random = new Random(1);
  readonly #build: GameBuild;

  constructor(build: GameBuild, { options, world }: Match) {
    this.#build = build;
    this.match = new RemoteMatch(
      build.rules,
      { roomId: 'bench', seat: 0, options, world },
      {
        socketUrl: 'memory:',
        codeHash: build.codeHash,
        stream: 'bench',
        clock: this.clock,
        ticket: () => Promise.resolve('ticket'),
        openSocket: () => this.#openSocket(),
      },
    );
    this.#scheduleTurn();
  }

  post(texts: readonly string[]): void {
    for (const data of texts) {
      this.clock.after(ONE_WAY_MS, () =>
        this.#events.dispatchEvent(new MessageEvent('message', { data })),
      );
    }
  }

  #openSocket() {
    this.clock.after(0, () => this.#events.dispatchEvent(new Event('open')));
    return {
      addEventListener: (type: string, listener: (event: { data: unknown }) => void) =>
        this.#events.addEventListener(type, (event) =>
          listener({ data: event instanceof MessageEvent ? event.data : undefined }),
        ),
      send: (text: string) => void this.clock.after(ONE_WAY_MS, () => (this.mail = text)),
      close() {},
    };
  }

  /** At uneven times, as a person's are. */
  #scheduleTurn(): void {
    const turnMs = 1000 / COMMANDS_PER_SECOND;
    this.clock.after(this.#random.fraction() * turnMs, () => this.#turn());
    this.clock.after(turnMs, () => this.#scheduleTurn());
  }

  #turn(): void {
    const moment = this.match.moment();
    const command = moment && this.#build.rules.script?.(moment, this.#random);
    if (command && this.match.send(command.name, command.args) !== undefined) this.commandCount++;
  }
}
