package dev.backstop.benchmarks.chaos;

import dev.backstop.FailureKind;
import dev.backstop.triage.Cause;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Triage;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Random;

/** Redrives every second or two. It approves no risk, so whatever it applies must be in order. */
final class Redriving implements OnCall.Duty {
  /** Takes the poison that ran out of attempts along, so that some canaries fail. */
  @Override
  public void perform(Triage triage, Records records, Random random, Span span)
      throws InterruptedException {
    Operator operator = triage.as("chaos");
    Filter all = Filter.all().consumer(records.consumer());
    for (Cause cause : triage.causes(all.kind(FailureKind.PERMANENT))) {
      if (cause.unfixed() > 0 && cause.exampleReason().contains(EventHandler.UNTIL_REDRIVEN)) {
        operator.markFixed(all.cause(cause.id()), "a second attempt works");
      }
    }
    RedriveOptions options = RedriveOptions.defaults().canary(random.nextInt(3));
    options = random.nextBoolean() ? options : options.rate(random.nextInt(2, 10));
    options = random.nextInt(5) == 0 ? options.letPass() : options;
    OptionalLong id =
        operator.plan(random.nextInt(4) == 0 ? all : all.kind(FailureKind.PERMANENT), options).id();
    id.ifPresent(planned -> operator.confirm(planned, "under live traffic"));
    span.sleep(Duration.ofMillis(random.nextInt(500, 2_000)));
    if (id.isPresent()
        && random.nextInt(5) == 0
        && !triage.redrive(id.getAsLong()).state().ended()) {
      operator.cancel(id.getAsLong(), "second thoughts");
    }
  }
}
