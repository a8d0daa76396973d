/** A system that counts CPU time in coarser steps cannot time a task by it. */
const FINE_STEP_MS = 0.1;
const PROBE_MS = 50;

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function isCpuTimeFine(): boolean {
  const endMs = performance.now() + PROBE_MS;
  for (let lastMs = cpuMs(); performance.now() < endMs;) {
    const stepMs = cpuMs() - lastMs;
    if (stepMs > 0 && stepMs < FINE_STEP_MS) return true;
    lastMs += stepMs;
  }
  return false;
}

/**
 * Milliseconds that stand still while the process waits for a core, so that a busy machine does not
 * make light work look heavy. CPU time alone would add the collector's and the compiler's threads.
 */
export function workClock(): () => number {
  if (!isCpuTimeFine()) return () => performance.now();
  let [totalMs, lastWallMs, lastCpuMs] = [0, performance.now(), cpuMs()];
  return () => {
    const [wallMs, usedMs] = [performance.now(), cpuMs()];
    totalMs += Math.min(wallMs - lastWallMs, usedMs - lastCpuMs);
    [lastWallMs, lastCpuMs] = [wallMs, usedMs];
    return totalMs;
  };
}
