// Times contestants in turns, and checks that they did the same work.

/** @typedef {Record<'model' | 'motion', Uint8Array<ArrayBuffer>> & {isPmd: boolean}} Files */
/** @typedef {(work: () => unknown, frames?: number) => Promise<void>} Timer */

/**
 * Each call sets up, hands the part that counts to `time`, and cleans up.
 * @typedef {object} Contestant
 * @property {(time: Timer) => Promise<unknown>} loadModel
 * @property {(time: Timer) => Promise<unknown>} loadMotion
 * @property {(time: Timer, physics: boolean, lastFrame: number) => Promise<number[][]>} play gives
 *   where the bones end up
 * @property {number} [mostFrames] a slow one plays only this many, up to `lastFrame`
 */

/** @typedef {{name: string, contestant: Contestant, failure?: string}} Entry */

// For each contestant and figure: long enough for V8 to optimise, and no new round after the most.
const LEAST_SECONDS = 1.5;
const MOST_SECONDS = 6;
const SAME_PLACE = 0.1; // MMD units: 8 mm

/**
 * Each one's least CPU time in microseconds, or NaN with its `failure` set. They take turns, to
 * share the machine's moods.
 * @param {Entry[]} entries
 * @param {number} rounds
 * @param {(contestant: Contestant, time: Timer) => Promise<unknown>} trial
 */
export async function race(entries, rounds, trial) {
  const lanes = entries.map((entry) => ({ entry, best: Infinity, seconds: 0 }));
  for (let round = 1, running = lanes; running.length > 0; round++) {
    for (const lane of running) {
      const began = performance.now();
      try {
        await trial(lane.entry.contestant, async (work, frames = 1) => {
          const start = process.cpuUsage();
          await work();
          const { user, system } = process.cpuUsage(start);
          lane.best = Math.min(lane.best, (user + system) / frames);
        });
      } catch (error) {
        lane.entry.failure ??= String(error).split('\n')[0];
        lane.best = NaN;
      }
      lane.seconds += (performance.now() - began) / 1000;
    }
    const limit = round < rounds ? MOST_SECONDS : LEAST_SECONDS;
    running = running.filter((lane) => lane.seconds < limit && !Number.isNaN(lane.best));
  }
  return lanes.map((lane) => lane.best);
}

/**
 * Shows that all did the work: they agree without physics, and physics moves bones in each.
 * @param {Entry[]} entries the first is what the others are compared with
 * @param {number} frame
 */
export async function printAgreement(entries, frame) {
  const apart = (/** @type {number[][]} */ a, /** @type {number[][]} */ b) =>
    a.filter((point, i) => !(Math.hypot(...point.map((x, k) => x - b[i]?.[k])) < SAME_PLACE))
      .length;
  let reference;
  console.log(`Bones that are 8 mm or more apart on frame ${frame}:`);
  for (const { name, contestant } of entries) {
    const posed = await contestant.play(async (work) => void work(), false, frame);
    const simulated = await contestant.play(async (work) => void work(), true, frame);
    const differ = reference ? `; without, ${apart(posed, reference)} from ${entries[0].name}` : '';
    console.log(
      `  ${name}: ${apart(posed, simulated)} of ${posed.length} moved by physics${differ}`,
    );
    reference ??= posed;
  }
}
