package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Plan;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.TriageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Replay the safe dead letters.",
    description =
        "Shows the plan, asks, and replays exactly that set. A canary goes first, and the redrive stops itself if failures recur. The consumer does the work, so the redrive goes on if this command ends.",
    footer = {
      "  redrive-cli redrive --cause 3fa9c1d2 --dry-run",
      "  redrive-cli redrive --cause 3fa9c1d2 --rate 200/s --wait"
    })
final class RedriveCommand extends ChangeCommand {
  @Option(names = "--dry-run", order = 1, description = "Show the plan and change nothing.")
  private boolean dryRun;

  @Option(
      names = "--limit",
      paramLabel = "N",
      order = 2,
      description = "Replay at most this many, the lowest ids first.")
  private @Nullable Long limit;

  @Mixin private final PaceOptions pace = new PaceOptions();

  @Option(
      names = "--let-pass",
      order = 12,
      description =
          "Let later messages of a key overtake its dead letters. By default they wait for them.")
  private boolean letPass;

  @Option(names = "--wait", order = 20, description = "Show progress until the redrive ends.")
  private boolean wait;

  @Mixin private final FilterOptions filters = new FilterOptions();

  @Override
  boolean reasonIsOptional() {
    return true;
  }

  @Override
  int run() throws IOException {
    List<Plan> plans = plan(filters.filter(), options());
    warnOfMissingIds(filters.filter(), plans.isEmpty());
    if (plans.isEmpty()) {
      filters.refuseUnknownNames();
      screen().say(filters.noneMatch());
      return ExitCode.OK;
    }
    plans.forEach(this::print);
    long selected = plans.stream().mapToLong(Plan::selected).sum();
    if (dryRun || selected == 0) {
      plans.forEach(plan -> json(JsonViews.plan(plan, null)));
      return endWithoutRedrive(selected);
    }
    String reason = confirmOrDrop(plans, selected);
    Map<Long, Redrive> started = new HashMap<>();
    for (Plan plan : plans) {
      plan.id().ifPresent(id -> started.put(id, operator().confirm(id, reason)));
    }

    int exitCode = ExitCode.OK;
    for (Plan plan : plans) {
      Redrive redrive = plan.id().isPresent() ? started.get(plan.id().getAsLong()) : null;
      if (redrive != null && wait) {
        redrive = new ReplayWatch(this).await(redrive);
        ReplayReport report = new RedriveReport(this, redrive);
        report.print();
        exitCode = Math.max(exitCode, report.exitCode());
      } else if (redrive != null) {
        ReplayReport.printStart(this, redrive);
      }
      json(JsonViews.plan(plan, redrive));
    }
    return exitCode;
  }

  private RedriveOptions options() {
    RedriveOptions options =
        letPass ? RedriveOptions.defaults().letPass() : RedriveOptions.defaults();
    return pace.applyTo(limit == null ? options : options.limit(limit));
  }

  /** One plan for each consumer that has a match. The limit holds for all of them together. */
  private List<Plan> plan(Filter filter, RedriveOptions options) {
    List<String> consumers =
        filter.consumer().map(List::of).orElseGet(() -> triage().tally(filter).consumers());
    List<Plan> plans = new ArrayList<>();
    long left = options.limit().orElse(Long.MAX_VALUE);
    for (String consumer : consumers) {
      if (left == 0) {
        break;
      }
      Filter own = filter.consumer(consumer);
      RedriveOptions share = limit == null ? options : options.limit(left);
      Plan plan =
          dryRun || !canBeConfirmed() ? triage().dryRun(own, share) : operator().plan(own, share);
      left -= plan.selected();
      if (plan.selected() + plan.skippedTotal() > 0) {
        plans.add(plan);
      }
    }
    return plans;
  }

  private void print(Plan plan) {
    Screen screen = screen();
    screen.say(
        Style.STRONG,
        "Plan for %s: replay %s, leave %s"
            .formatted(
                plan.consumer(),
                HumanFormat.number(plan.selected()),
                HumanFormat.number(plan.skippedTotal())));
    if (plan.selected() > 0) {
      screen.field(
          "Replay",
          HumanFormat.count(plan.selected(), "safe dead letter")
              + pace.describe(plan.selected())
              + (letPass ? ", letting later messages pass" : ""));
    }
    for (Plan.Skip skip : plan.skipped()) {
      screen.field(
          "Leave",
          "%s %s: %s".formatted(HumanFormat.number(skip.count()), skip.label(), skip.reason()));
      screen.field("", "Remedy: " + remedy(plan, skip));
    }
    if (plan.selected() > 0 && plan.liveInstances() == 0) {
      warn(
          "No instance of " + plan.consumer() + " is alive. Nothing is replayed until one starts.");
    }
    screen.blank();
  }

  private String remedy(Plan plan, Plan.Skip skip) {
    return skip.label().equals("needs-fix") && FixAdvice.canRehearse(triage(), plan.consumer())
        ? FixAdvice.REHEARSE
        : skip.remedy();
  }

  private int endWithoutRedrive(long selected) {
    if (selected > 0) {
      screen().say("This was a dry run: nothing was changed.");
      next(
          "To go ahead",
          "redrive",
          filters.words(),
          limit == null ? "" : "--limit " + limit,
          pace.words(),
          letPass ? "--let-pass" : "",
          "--wait");
      return ExitCode.OK;
    }
    warn("Nothing was replayed: no matching dead letter can be replayed safely.");
    next("To see what they need", "causes", filters.words());
    return dryRun ? ExitCode.OK : ExitCode.REFUSED;
  }

  private String confirmOrDrop(List<Plan> plans, long selected) throws IOException {
    try {
      return confirm("Replay " + HumanFormat.deadLetters(selected) + "?");
    } catch (TriageException declined) {
      plans.forEach(plan -> plan.id().ifPresent(id -> operator().cancel(id, "not confirmed")));
      throw declined;
    }
  }
}
