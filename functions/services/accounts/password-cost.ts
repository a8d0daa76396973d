/** scrypt's cost, block size and passes. */
export interface PasswordCost {
  readonly N: number;
  readonly r: number;
  readonly p: number;
}

/** 32 MB, three times over. Raising it is safe: each hash names its own, and sign-in renews it. */
export const PASSWORD_COST: PasswordCost = { N: 2 ** 15, r: 8, p: 3 };
