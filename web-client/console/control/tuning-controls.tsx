import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MAX_SLAVE_CAP, type RoomReport } from '../../../engine/contracts/api/control.ts';
import { messageOf } from '../../../engine/errors.ts';
import { hasBots } from '../../../engine/game/bots.ts';
import { optionsOf } from '../../../engine/game/build.ts';
import type { Game } from '../../../engine/game/definition.ts';
import { POLICY_NAMES, type PolicyName } from '../../../engine/tasks/policies.ts';
import { Problem } from '../../app/parts/page.tsx';
import { Dial } from './dial.tsx';
import type { Change, Measuring } from './use-report.ts';

const SLIDER_SLAVES = 16;

const POLICY_NOTES: Readonly<Record<PolicyName, string>> = {
  elastic: 'as few slaves as will do',
  thrifty: 'light work in the master',
  'per-task': 'a slave for each task',
  inline: 'all in the master',
  fixed: 'two slaves',
};

interface Props {
  readonly rules: Game;
  readonly report: RoomReport;
  readonly tune: Measuring['tune'];
}

/** What the room's master obeys. It stays as it is set when the panel closes. */
export function TuningControls({ rules, report, tune }: Props): JSX.Element {
  const [asked, setAsked] = useState<Change>({});
  const [problem, setProblem] = useState<string>();
  const choose = (change: Change): void => {
    setAsked(change);
    setProblem(undefined);
    void tune(change)
      .catch((error: unknown) => setProblem(messageOf(error)))
      .then(() => setAsked((latest) => (latest === change ? {} : latest)));
  };
  const { isFilled, policy, slaveCap } = { ...report.tuning, ...asked };
  return (
    <>
      <div>
        {' '}
        <BotDial rules={rules} report={report} tune={tune} />
        {hasBots(rules) && (
          <label class="tick">
            <input
              type="checkbox"
              checked={isFilled ?? false}
              onChange={({ currentTarget }) => choose({ isFilled: currentTarget.checked })}
            />
            Bots fill the players’ empty seats
          </label>
        )}
      </div>
      <div>
        {' '}
        <Dial
          label="Cap on slaves"
          value={slaveCap ?? undefined}
          max={MAX_SLAVE_CAP}
          sliderMax={SLIDER_SLAVES}
          note="The most that work for this room at once. 0 keeps its AI in the master."
          canReset={slaveCap !== undefined}
          onSet={(value) => tune({ slaveCap: value })}
        />
      </div>
      <div>
        {' '}
        <label>
          Policy
          <select
            value={policy ?? ''}
            onChange={({ currentTarget: { value } }) =>
              choose({ policy: POLICY_NAMES.find((name) => name === value) ?? null })
            }
          >
            <option value="">As deployed</option>
            {POLICY_NAMES.map((name) => (
              <option key={name} value={name}>
                {name}: {POLICY_NOTES[name]}
              </option>
            ))}
          </select>
        </label>
        <Problem text={problem} />
      </div>
    </>
  );
}

function BotDial({ rules, report: { options, tuning }, tune }: Props): JSX.Element {
  const max = rules.bots?.max ?? 0;
  if (!hasBots(rules)) return <p class="faint">This game has no bots.</p>;
  if (max === 0) return <p class="faint">This game’s bots can only take players’ empty seats.</p>;
  const usual = Math.min(max, rules.bots?.count?.(optionsOf(rules, options)) ?? 0);
  return (
    <Dial
      label="Bots"
      value={tuning.botCount ?? usual}
      max={max}
      note={`The room began with ${usual}.`}
      canReset={tuning.botCount !== undefined}
      onSet={(botCount) => tune({ botCount })}
    />
  );
}
