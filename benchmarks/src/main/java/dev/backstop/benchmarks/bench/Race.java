package dev.backstop.benchmarks.bench;

import dev.backstop.benchmarks.bench.RowResult.Run;
import dev.backstop.benchmarks.bench.RowResult.Series;
import dev.backstop.benchmarks.bench.contender.Contender;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.benchmarks.bench.contender.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Warms a row's entrants up, then runs them in turn, several times over. */
final class Race {
  private static final int FEWEST = 2_000;
  private static final int MOST = 1_000_000;
  private static final double MAX_COMPILING = 0.15;
  private static final double MAX_STOLEN = 0.05;
  private static final int TRIES = 3;

  /** Applies about so many messages, and says how that went. */
  interface Lap {
    Run run(int messages) throws Exception;
  }

  private record Entrant(String label, Contender contender, Lap warmUp, Lap measured) {}

  private final Lab lab;
  private final List<Entrant> entrants = new ArrayList<>();
  private String unit = Series.RATE;
  private double seconds = 3;
  private int runs = 5;
  private int rehearsals;

  Race(Lab lab) {
    this.lab = lab;
  }

  /** How long each measured run should take. */
  Race seconds(double seconds) {
    this.seconds = seconds;
    return this;
  }

  /** For rows whose runs are long. */
  Race threeRuns() {
    runs = 3;
    return this;
  }

  /** Rounds that do not count, for rows whose measured runs take other paths than the warm-up. */
  Race rehearsals(int rehearsals) {
    this.rehearsals = rehearsals;
    return this;
  }

  /** What measured runs give, if not a rate. */
  Race unit(String unit) {
    this.unit = unit;
    return this;
  }

  /** Enters contenders that read the backlog into an empty database. */
  Race enter(Work work, Contender... contenders) {
    for (Contender contender : contenders) {
      enter(contender.label(), contender, backlog(contender, work));
    }
    return this;
  }

  Race enter(String label, Contender contender, Lap lap) {
    return enter(label, contender, lap, lap);
  }

  /** The warm-up must give a rate: each run's size is fitted to the one before. */
  Race enter(String label, Contender contender, Lap warmUp, Lap measured) {
    entrants.add(new Entrant(label, contender, warmUp, measured));
    return this;
  }

  Lap backlog(Contender contender, Work work) {
    return messages -> lap(contender, work, lab.backlog().tail(messages), url -> url);
  }

  /** Applies a feed to an empty database, reached by way of {@code route}. */
  Run lap(Contender contender, Work work, Feed feed, UnaryOperator<String> route) throws Exception {
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres())) {
      if (work == Work.BALANCE) {
        database.openAccounts(Lab.KEYS);
      }
      RunSpec spec = RunSpec.of(contender, work, feed.source(), route.apply(database.url()));
      return new TimedRun(lab.process(contender), database, spec).finish(feed);
    }
  }

  /** Gives each entrant's runs, in the order entered, and adds them to the row. */
  List<Series> run(RowResult.Builder row) throws Exception {
    List<Integer> sizes = new ArrayList<>();
    List<Series> all = new ArrayList<>();
    List<Lap> laps = new ArrayList<>();
    for (Entrant entrant : entrants) {
      laps.add(profiled(entrant, row.id()));
      sizes.add(lab.quick() ? FEWEST : fit(warmUp(entrant), seconds));
      boolean ours = entrant.contender().product().startsWith("backstop");
      all.add(new Series(entrant.label(), ours, unit, new ArrayList<>()));
    }
    for (int round = 0; round < (lab.quick() ? 0 : rehearsals); round++) {
      for (int i = 0; i < entrants.size(); i++) {
        entrants.get(i).measured().run(sizes.get(i));
      }
    }
    for (int round = 0; round < lab.options().runs().orElse(lab.quick() ? 1 : runs); round++) {
      for (int i = 0; i < entrants.size(); i++) {
        Run run = undisturbed(laps.get(i), sizes.get(i));
        print(entrants.get(i).label(), unit, run, lab.process(entrants.get(i).contender()));
        all.get(i).runs().add(run);
        sizes.set(i, fit(run.value(), seconds));
      }
    }
    all.forEach(row::add);
    return all;
  }

  /** Repeats a run, whatever its result, if the host took the CPU away. Keeps the calmest. */
  private Run undisturbed(Lap lap, int messages) throws Exception {
    NavigableMap<Double, Run> byStolen = new TreeMap<>();
    for (int tries = lab.quick() ? 1 : TRIES; tries > 0; tries--) {
      Steal before = Steal.now();
      Run run = lap.run(messages);
      double stolen = Steal.now().shareSince(before);
      if (stolen <= MAX_STOLEN) {
        return run;
      }
      System.err.printf("  (disturbed: the host took %.0f%% of the CPU)%n", 100 * stolen);
      byStolen.put(stolen, run);
    }
    return byStolen.firstEntry().getValue();
  }

  /** Runs laps until the JIT compiler has little left to do, and gives the last one's rate. */
  private double warmUp(Entrant entrant) throws Exception {
    ContenderProcess process = lab.process(entrant.contender());
    if (lab.options().profile()) {
      // A JVM's first recording discards compiled code, which must not happen in a measured run.
      Path unwanted = lab.options().directory().resolve("warm-up.jfr");
      process.startProfile();
      process.endProfile(unwanted);
      Files.delete(unwanted);
    }
    double left = lab.options().warmUpSeconds();
    int messages = FEWEST;
    while (true) {
      Run run = entrant.warmUp().run(messages);
      print("(warm-up) " + entrant.label(), Series.RATE, run, process);
      double took = run.messages() / run.value();
      left -= took;
      if (left < 1 || (took > seconds / 2 && process.compilingShare() < MAX_COMPILING)) {
        return run.value();
      }
      messages = fit(run.value(), Math.min(left, 2 * seconds));
    }
  }

  /** The entrant's measured lap, recorded in a file of its own if profiles are wanted. */
  private Lap profiled(Entrant entrant, String row) throws IOException {
    if (!lab.options().profile()) {
      return entrant.measured();
    }
    String name = (row + "-" + entrant.label()).toLowerCase(Locale.ROOT).replaceAll("\\W+", "-");
    Path file = lab.options().directory().resolve(name.replaceAll("-$", "") + ".jfr");
    Files.deleteIfExists(file);
    return messages -> {
      ContenderProcess process = lab.process(entrant.contender());
      process.startProfile();
      Run run = entrant.measured().run(messages);
      process.endProfile(file);
      return run;
    };
  }

  private static void print(String label, String unit, Run run, ContenderProcess process) {
    System.err.printf(
        "  %s; JIT %.0f%%%n",
        ResultText.progress(label, unit, run), 100 * process.compilingShare());
  }

  private static int fit(double rate, double seconds) {
    return (int) Math.max(FEWEST, Math.min(MOST, rate * seconds));
  }
}
