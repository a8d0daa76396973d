import { piplingOf } from '../rules/farm.ts';
import { nameOf } from '../rules/genes.ts';
import { cornerOf } from '../rules/goods.ts';
import { isSeed } from '../rules/life.ts';
import type { RanchScene } from '../rules/state.ts';
import { offerMadeTo } from './tray/trade-pages.ts';
import { farmerNameOf } from './wording.ts';

/** What a view tells that the player did not see coming. A fight's result is left to the ring. */
export function tidingsBetween(before: RanchScene, after: RanchScene): string[] {
  return [...ofHerd(before, after), ...ofOffers(before, after), ...ofRing(before, after)];
}

function* ofHerd(before: RanchScene, { view: { own, fight } }: RanchScene): Iterable<string> {
  for (const pipling of own?.herd ?? []) {
    const was = piplingOf(before.view.own, pipling.id);
    const name = nameOf(pipling);
    if (was === undefined) yield isSeed(pipling) ? `A new seed: ${name}!` : `${name} is yours now!`;
    else if (isSeed(was) && !isSeed(pipling)) yield `${name} has sprouted!`;
    else if (!isSeed(was) && isSeed(pipling) && fight?.stage !== 'shown')
      yield `${name} has turned into a seed, and will be back.`;
  }
}

function* ofOffers(before: RanchScene, after: RanchScene): Iterable<string> {
  const made = offerMadeTo(after);
  if (made && made.number !== offerMadeTo(before)?.number)
    yield `${farmerNameOf(after, made.from)} has made you an offer.`;
  const [was, is] = [before, after].map(({ view, seat }) => view.farmers.get(seat)?.offer);
  if (was === undefined || is !== undefined) return;
  const [had, has] = [before, after].map(({ view: { own } }) =>
    JSON.stringify([own?.coins, own?.herd.map(({ id }) => id)]),
  );
  yield had === has ? 'Your offer is off.' : `${farmerNameOf(before, was.to)} took your offer.`;
}

function* ofRing(before: RanchScene, after: RanchScene): Iterable<string> {
  const [was, is] = [before.view.fight, after.view.fight];
  if (was?.number === is?.number) return;
  if (is?.rival.seat === after.seat)
    yield `${farmerNameOf(after, is.challenger.seat)} challenges you.`;
  else if (was?.stage !== 'shown' && cornerOf(was, after.seat)) yield 'The fight is off.';
}
