package dev.backstop.cli;

import dev.backstop.triage.Filter;
import dev.backstop.triage.ReconcileRequest;
import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.Redrive;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Account for every Kafka record of a range of time.",
    description =
        "An instance of the consumer reads the range again, and looks each record up in the store. With --wait, it exits with 1 if any is missing, or if it did not finish.",
    footer = {
      "  redrive-cli reconcile --consumer ledger --since 1d --wait",
      "  redrive-cli reconcile --consumer ledger --since 2h --repair --wait"
    })
final class ReconcileCommand extends UnaskedReplayCommand {
  @Mixin private final RangeOptions range = new RangeOptions();

  @Option(
      names = "--until",
      paramLabel = "TIME",
      order = 3,
      description = "Up to this time. Default: now.")
  private @Nullable String until;

  @Option(
      names = "--repair",
      order = 4,
      description = "Store the missing as dead letters that need approval.")
  private boolean repair;

  @Override
  int run() {
    ReconcileRequest request = request();
    Reconciliation account = operator().reconcile(request, reason());
    if (wait) {
      account = triage().reconciliation(new ReplayWatch(this).await(account.progress()).id());
    }
    ReplayReport report = new ReconciliationReport(this, account);
    Redrive progress = account.progress();
    if (progress.state().ended()) {
      report.print();
      json(report.json());
      return report.exitCode();
    }
    warn("Without --wait there is no answer yet, and the exit code says only that it has started.");
    ReplayReport.printStart(this, progress);
    json(report.json());
    return ExitCode.OK;
  }

  private ReconcileRequest request() {
    Instant from = range.since();
    Instant to = until == null ? null : OptionValues.recordTime("--until", until);
    OptionValues.requireInOrder(
        Filter.all().since(from).until(to), range.sinceAsTyped(), "--until " + until);
    return new ReconcileRequest(range.consumer(), from, to, repair);
  }
}
