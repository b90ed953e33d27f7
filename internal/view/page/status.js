// Tells the reader what has happened, or gone wrong.
import { byId } from "./dom.js";

const statusLine = byId("status", HTMLElement);
let statusTimer = 0;

/** @param {string} text stays until it has had time to be read */
export function say(text) {
  statusLine.textContent = text;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => statusLine.replaceChildren(), 10_000);
}

let tasksRunning = 0;

/**
 * Runs a task that waits for something. The page is marked as busy meanwhile, and says so if the task fails.
 * @param {() => Promise<unknown>} task
 */
export async function attempt(task) {
  tasksRunning++;
  document.body.classList.add("busy");
  try {
    await task();
  } catch (error) {
    say(error instanceof Error ? error.message : String(error));
  } finally {
    tasksRunning--;
    document.body.classList.toggle("busy", tasksRunning > 0);
  }
}
