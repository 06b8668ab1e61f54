package dev.backstop.hosts.upgrade;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;

/**
 * Follows docs/upgrading.md under traffic: up, back beside the new, up, back from a stop, and up.
 */
final class Upgrade {
  private static final int LANES = Lane.values().length;
  private static final int MESSAGES = 150;
  private static final String YES = " --yes --reason upgrade";
  private static final Pattern SQL_BLOCK = Pattern.compile("(?s)```sql\n(.*?)```");

  private final Release old;
  private final Release next;
  private final Fleet fleet;
  private final Tables tables;
  private final Traffic traffic;
  private final Path keyset;
  private final String page;
  private final long began = System.nanoTime();

  Upgrade(
      Release old,
      Release next,
      Fleet fleet,
      Tables tables,
      Traffic traffic,
      Path keyset,
      String page) {
    this.old = old;
    this.next = next;
    this.fleet = fleet;
    this.tables = tables;
    this.traffic = traffic;
    this.keyset = keyset;
    this.page = page;
  }

  /** Ends with one instance of the new release, and the traffic stopped. */
  void run(long rows) throws Exception {
    fill(rows);
    migrate();
    runSideBySide();
    refuseWhatNeedsAllUpgraded();
    startOldBesideNew();
    finishAndEncrypt();
    rollBack();
    upgradeAgain();
    traffic.stop();
  }

  private void fill(long rows) throws Exception {
    say("Two instances of %s start, and the inbox gets %,d more rows", old.version(), rows);
    fleet.start("old-1", old, null);
    fleet.start("old-2", old, null);
    tables.fillInbox(rows);
    traffic.start();
    awaitWorkBy(old);
    awaitStored("true");
  }

  private void migrate() throws Exception {
    say("The schema is migrated while they consume, after waiting for a backup");
    List<String> files = tables.inboxFiles();
    String since = tables.now();
    FutureTask<String> migration = new FutureTask<>(() -> next.ok("migrate"));
    try (Connection unused = tables.beginBackup()) {
      new Thread(migration).start();
      Expect.soon("the migration waits for a backup", tables::migrationWaits);
      awaitWorkBy(old);
    }
    migration.get();
    awaitWorkBy(old);
    Expect.that(
        tables.inboxFiles().equals(files),
        "the inbox was rewritten: %s became %s".formatted(files, tables.inboxFiles()));
    say(
        "  The inbox has %,d rows in the same files. No consumer paused for more than %,d ms.",
        tables.count("select count(*) from backstop.inbox"), tables.longestPause(since).toMillis());
    old.refuses("newer than this code", "status");
    fleet.refusesToStart("old-refused", old, "newer than this code");
  }

  private void runSideBySide() throws Exception {
    say("Both releases run, with a redrive and a kill of each");
    fleet.start("new-1", next, keyset);
    awaitWorkBy(old, next);
    fixAndRedrive(next);
    fleet.kill("new-1");
    fleet.start("new-2", next, keyset);
    fleet.kill("old-2");
    awaitWorkBy(old, next);
  }

  private void refuseWhatNeedsAllUpgraded() throws Exception {
    say("What needs all instances upgraded says so");
    String consumer = " --consumer " + Lane.KAFKA_BY_ID.consumer();
    String runsOld = "runs Backstop " + old.version();
    awaitStored("true");
    next.refuses(runsOld, "pause --intake" + consumer + YES);
    next.refuses(runsOld, "rehearse" + consumer);
    next.refuses(runsOld, "reconcile --since 1h" + consumer);
    next.refuses(runsOld, "reprocess --since 1h" + consumer + YES);
    next.refuses("has no cipher", "encrypt --yes --keyset", keyset.toString());
    String status = next.ok("status");
    Expect.that(status.contains(runsOld), "status does not name the old instance");
    Expect.that(
        status.contains("stores in clear until"), "status does not say that encryption waits");
    Expect.that(encrypting() == 0, "encryption has begun beside the old release");
  }

  private void startOldBesideNew() throws Exception {
    say("An instance of %s starts beside the new, as in a rolling rollback", old.version());
    Expect.that(
        tables.execute(documented("delete from")) == 1, "the rollback's statement changed nothing");
    fleet.start("old-3", old, null);
    fleet.stop("old-1");
    awaitWorkBy(old, next);
    tables.execute(documented("insert into"));
  }

  private void finishAndEncrypt() throws Exception {
    say("The last instance of %s stops, and encryption begins", old.version());
    fleet.stop("old-3");
    Expect.soon("every consumer encrypts", () -> encrypting() == LANES);
    next.ok("encrypt --wait --yes --keyset", keyset.toString());
    String consumer = " --consumer " + Lane.KAFKA_BY_ID.consumer();
    next.ok("pause --intake" + consumer + YES);
    next.ok("resume" + consumer + YES);
    awaitWorkBy(next);
    awaitStored("position('%s' in payload) = 0".formatted(Payment.CARD));
  }

  private void rollBack() throws Exception {
    say("All stop, decrypt, and roll back to %s", old.version());
    fleet.stop("new-2");
    Expect.that(
        tables.execute(documented("delete from")) == 0,
        "the rollback's statement does not wait for decrypt");
    for (Lane lane : Lane.values()) {
      String decrypt = "decrypt --consumer " + lane.consumer() + YES + " --keyset";
      next.ok(decrypt, keyset.toString());
    }
    Expect.that(
        tables.execute(documented("delete from")) == 1, "the rollback's statement changed nothing");
    String deadUnderNew =
        tables
            .column(
                "select max(id) from backstop.message where state = 'dead' and kind = 'permanent'")
            .get(0);
    fleet.start("old-4", old, null);
    for (String command : List.of("status", "causes", "list", "runs", "outbox")) {
      old.ok(command);
    }
    Expect.that(
        old.ok("show --payload", deadUnderNew).contains(Payment.CARD),
        "the old CLI does not show what the new release stored");
    Expect.that(
        old.ok("export").contains(Payment.CARD),
        "the old CLI does not export what the new release stored");
    fixAndRedrive(old);
    awaitWorkBy(old);
  }

  private void upgradeAgain() throws Exception {
    say("The upgrade is made again, and the old instance is killed");
    fleet.refusesToStart("new-refused", next, "already exists");
    tables.execute(documented("insert into"));
    fleet.start("new-3", next, null);
    awaitWorkBy(old, next);
    fleet.kill("old-4");
    awaitWorkBy(next);
  }

  /** Fixes the bug for all that has been sent, and redrives with this release's CLI. */
  private void fixAndRedrive(Release release) throws Exception {
    awaitStored("true");
    tables.execute("update fixed set below = " + traffic.sent().size());
    String redriven = "select coalesce(sum(processed), 0) from backstop.redrive";
    long before = tables.count(redriven);
    release.ok("mark-fixed --kind permanent" + YES);
    release.ok("redrive --canary 0" + YES);
    Expect.soon(
        "the redrives have ended",
        () ->
            tables.count(
                    "select count(*) from backstop.redrive where state in ('canary', 'running')")
                == 0);
    Expect.that(tables.count(redriven) > before, "the redrives applied nothing");
  }

  private void awaitWorkBy(Release... releases) throws SQLException {
    String since = tables.now();
    for (Release release : releases) {
      Expect.soon(
          release.version() + " applies messages of each consumer",
          () -> tables.hasApplied(release, MESSAGES, since));
    }
  }

  private void awaitStored(String condition) {
    for (String state : List.of("parked", "dead")) {
      Expect.soon(
          "each consumer has a %s message".formatted(state),
          () -> tables.consumersWith("state = '%s' and %s".formatted(state, condition)) == LANES);
    }
  }

  private long encrypting() throws SQLException {
    return tables.count("select count(key_check) from backstop.consumer");
  }

  /** The page's own SQL, so that what people copy is what has been run. */
  private String documented(String start) {
    return SQL_BLOCK
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .filter(sql -> sql.startsWith(start))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "docs/upgrading.md has no SQL that starts with " + start));
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation is not on the class path
  private void say(String format, Object... arguments) {
    long seconds = Duration.ofNanos(System.nanoTime() - began).toSeconds();
    System.out.printf(
        Locale.ROOT,
        "%2d:%02d  %s%n",
        seconds / 60,
        seconds % 60,
        String.format(Locale.ROOT, format, arguments));
  }
}
