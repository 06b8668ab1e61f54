package dev.backstop.examples.demo;

import dev.backstop.triage.Redrive;
import dev.backstop.triage.Triage;
import java.util.List;

/** Waits for what a consumer with {@code autoRedrive()} does by itself. */
record AutomaticReplays(Triage triage, String consumer) {
  private static final long TICK_MILLIS = 100;
  private static final int GIVE_UP_TICKS = 1200;

  /** Returns once this version's rehearsal has ended, and any redrive that follows from it. */
  void awaitRehearsal(String version) throws InterruptedException {
    for (int tick = 0; tick < GIVE_UP_TICKS; tick++) {
      List<Redrive> replays = triage.replays(consumer, 100);
      boolean rehearsed =
          replays.stream()
              .anyMatch(
                  replay ->
                      replay.kind() == Redrive.Kind.REHEARSAL && version.equals(replay.version()));
      if (rehearsed && replays.stream().allMatch(replay -> replay.state().ended())) {
        return;
      }
      Thread.sleep(TICK_MILLIS);
    }
    throw new IllegalStateException(consumer + " did not finish rehearsing version " + version);
  }
}
