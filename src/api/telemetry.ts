import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { FinalStatus } from "../core/run/run.ts";
import type { TickOutcome } from "../core/schedule/tick.ts";
import type { ActionResult } from "../core/steps/action.ts";
import { SECOND } from "../core/time/units.ts";
import type { Observer } from "../engine/environment.ts";
import type { MetricsReads } from "../store/metrics.ts";

const SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 1, 5, 30, 300];

export interface Standing {
  actionsInFlight: number;
  /** How long the run, tick or event that has been due longest has waited. */
  backlogMs: number;
}

/** Counts what this process does, for Prometheus. */
export class Telemetry implements Observer {
  readonly contentType: string = Registry.PROMETHEUS_CONTENT_TYPE;
  readonly #registry = new Registry();
  readonly #started = this.#counter("belfry_runs_started_total", "Runs started by this process.", "trigger");
  readonly #ended = this.#counter("belfry_runs_ended_total", "Runs ended by this process.", "status");
  readonly #ticks = this.#counter(
    "belfry_ticks_total",
    "Ticks decided. A stretch of missed ticks counts once.",
    "outcome",
  );
  readonly #conflicts = this.#counter(
    "belfry_batch_conflicts_total",
    "Batches that met another and were tried again.",
    "kind",
  );
  readonly #attempts = this.#counter("belfry_action_attempts_total", "Attempts at actions.", "outcome");
  readonly #attemptTime = this.#histogram("belfry_action_duration_seconds", "How long attempts took.");
  readonly #lateness = this.#histogram("belfry_wake_lateness_seconds", "How long after their wake time runs went on.");

  /** Adds memory, processor time and event loop delay. Their probes run for as long as the process. */
  watchProcess(): void {
    collectDefaultMetrics({ register: this.#registry, eventLoopMonitoringPrecision: 100 });
  }

  runStarted(trigger: string): void {
    this.#started.inc({ trigger });
  }

  runEnded(status: FinalStatus): void {
    this.#ended.inc({ status });
  }

  runWoke(latenessMs: number): void {
    this.#lateness.observe(latenessMs / SECOND);
  }

  batchConflicted(kind: string): void {
    this.#conflicts.inc({ kind });
  }

  tickDecided(outcome: TickOutcome): void {
    this.#ticks.inc({ outcome });
  }

  attemptEnded(outcome: ActionResult["outcome"], durationMs: number): void {
    this.#attempts.inc({ outcome });
    this.#attemptTime.observe(durationMs / SECOND);
  }

  /** A registry of its own, because the runs are those of one caller's workspace. */
  async reportRuns(runs: Awaited<ReturnType<MetricsReads["countsOfWorkspace"]>>): Promise<string> {
    const registry = new Registry();
    const counts = new Gauge({
      name: "belfry_runs",
      help: "Every run there has been, by its present status.",
      labelNames: ["automation", "status"],
      registers: [registry],
    });
    for (const { automation, status, count } of runs) counts.set({ automation, status }, count);
    return registry.metrics();
  }

  async reportProcess({ actionsInFlight, backlogMs }: Standing): Promise<string> {
    const standing = new Registry();
    const gauge = (name: string, help: string): Gauge => new Gauge({ name, help, registers: [standing] });
    gauge("belfry_actions_in_flight", "Attempts that this process is making.").set(actionsInFlight);
    gauge("belfry_backlog_seconds", "How long the run, tick or event that has been due longest has waited.").set(
      backlogMs / SECOND,
    );
    return `${await standing.metrics()}\n${await this.#registry.metrics()}`;
  }

  #counter(name: string, help: string, label: string): Counter {
    return new Counter({ name, help, labelNames: [label], registers: [this.#registry] });
  }

  #histogram(name: string, help: string): Histogram {
    return new Histogram({ name, help, buckets: SECONDS, registers: [this.#registry] });
  }
}
