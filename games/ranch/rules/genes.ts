import type { Random } from 'ghostloop';
import type { Pipling, Strand } from './save.ts';

const SHAPES = ['round', 'pear', 'boxy', 'star'] as const;
export const SKILLS = ['might', 'speed', 'wit'] as const;

export type Skill = (typeof SKILLS)[number];
type Gene = keyof Strand;
type Genome = Pick<Pipling, 'mother' | 'father'>;

const VARIANTS: Readonly<Record<Gene, number>> = {
  shape: 4,
  color: 8,
  eyes: 4,
  mouth: 4,
  might: 8,
  speed: 8,
  wit: 8,
};

/** The best of each skill comes only by mutation. */
const WILD_SKILLS = 5;
const MUTATION_CHANCE = 1 / 20;

const FIRST_SOUNDS = [
  'B',
  'D',
  'F',
  'J',
  'K',
  'L',
  'M',
  'N',
  'P',
  'Qu',
  'R',
  'S',
  'T',
  'W',
  'Y',
  'Z',
];
const MIDDLES = ['ib', 'ub', 'om', 'in', 'el', 'az', 'op', 'id'];
const ENDINGS = ['ble', 'kin', 'wick', 'let', 'bo', 'sy', 'nut', 'pip'];

/** What shows of a genome. Of two variants the lower is dominant. */
export interface Looks {
  readonly shape: (typeof SHAPES)[number];
  readonly coat: number;
  /** The other strand's colour shows too, so a breeder can tell what a pipling carries. */
  readonly spots: number;
  readonly eyes: number;
  readonly mouth: number;
}

export function looksOf({ mother, father }: Genome): Looks {
  const dominant = (gene: Gene): number => Math.min(mother[gene], father[gene]);
  return {
    shape: SHAPES[dominant('shape')] ?? 'round',
    coat: dominant('color'),
    spots: Math.max(mother.color, father.color),
    eyes: dominant('eyes'),
    mouth: dominant('mouth'),
  };
}

/** Both strands add up, from 0 to 14. */
export function talentOf({ mother, father }: Genome, skill: Skill): number {
  return mother[skill] + father[skill];
}

export function skillOf(pipling: Pipling, skill: Skill): number {
  return talentOf(pipling, skill) + pipling.training[skill];
}

export function wildStrand(random: Random): Strand {
  const isSkill = (gene: Gene): boolean => SKILLS.some((skill) => skill === gene);
  return strandOf((gene) => random.below(isSkill(gene) ? WILD_SKILLS : VARIANTS[gene]));
}

/** What one parent passes on: each gene from either of its strands, and now and then a new one. */
export function gameteOf({ mother, father }: Genome, random: Random): Strand {
  return strandOf((gene) => {
    if (random.chance(MUTATION_CHANCE)) return random.below(VARIANTS[gene]);
    return (random.chance(0.5) ? mother : father)[gene];
  });
}

export function nameOf({ id }: Pick<Pipling, 'id'>): string {
  const part = (parts: readonly string[], place: number): string =>
    parts[Math.floor(id / place) % parts.length] ?? '';
  return part(FIRST_SOUNDS, 1) + part(MIDDLES, 16) + part(ENDINGS, 128);
}

function strandOf(choose: (gene: Gene) => number): Strand {
  return {
    shape: choose('shape'),
    color: choose('color'),
    eyes: choose('eyes'),
    mouth: choose('mouth'),
    might: choose('might'),
    speed: choose('speed'),
    wit: choose('wit'),
  };
}
