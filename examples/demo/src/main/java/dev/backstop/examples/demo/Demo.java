package dev.backstop.examples.demo;

import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.LocalPostgres;
import dev.backstop.testkit.LocalSqs;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/** Starts the servers and tells the {@link Story}. */
public final class Demo {
  private static final String USAGE =
      """
      Usage: bin/demo [--stay] [--input FILE]

      Sends payments through Kafka and SQS on this machine, triages the dead letters with
      redrive-cli, and checks that each payment is booked exactly once or is a dead letter.

        --stay        keep everything running afterwards, with the web console
        --input FILE  send these JSON Lines, such as {"id":"p-1","account":"a-1","cents":1250}
      """;

  private Demo() {}

  /** Exits with 0 if the books balance, 1 if not, and 2 on bad input. */
  public static void main(String[] args) throws Exception {
    boolean stay = false;
    List<String> payloads = null;
    try {
      for (Iterator<String> words = List.of(args).iterator(); words.hasNext(); ) {
        String word = words.next();
        if (word.equals("--stay")) {
          stay = true;
        } else if (word.equals("--input") && words.hasNext()) {
          payloads = InputFile.read(Path.of(words.next()));
        } else if (word.equals("--help") || word.equals("-h")) {
          System.out.print(USAGE);
          return;
        } else {
          throw new IllegalArgumentException(
              (word.equals("--input") ? "--input needs a file" : "unknown option " + word)
                  + ". See --help.");
        }
      }
    } catch (IllegalArgumentException e) {
      System.err.println("demo: " + e.getMessage());
      System.exit(2);
    }
    System.exit(run(payloads != null ? payloads : Workload.generate(), stay) ? 0 : 1);
  }

  private static boolean run(List<String> payloads, boolean stay) throws Exception {
    Story.chapter("Starting PostgreSQL, Kafka and SQS (ElasticMQ) on 127.0.0.1");
    try (LocalPostgres postgres = LocalPostgres.builder().durable(true).start();
        LocalKafka kafka = LocalKafka.start();
        LocalSqs sqs = LocalSqs.start();
        CardProvider provider = new CardProvider();
        PostgresStore store = PostgresStore.open(postgres.jdbcUrl());
        Story story =
            new Story(
                List.of(Route.through(kafka), Route.through(sqs)),
                store,
                provider,
                new Books(postgres.jdbcUrl()),
                new Cli(postgres.jdbcUrl()))) {
      boolean balances = story.tell(payloads);
      if (stay) {
        stay(postgres.jdbcUrl());
      }
      return balances;
    }
  }

  private static void stay(String url) throws Exception {
    Story.chapter("Still running. Ctrl-C stops everything and deletes its data");
    System.out.printf(
        "%n  The console: %s%n%n  export BACKSTOP_DB_URL='%s'%n", new Cli(url).startConsole(), url);
    System.out.println(
        """
          bin/redrive-cli status
          bin/redrive-cli causes
          bin/redrive-cli list --verdict unsafe
          bin/redrive-cli approve --kind unexpected --accept overtaken --reason 'fees commute'
          bin/redrive-cli redrive --wait
          bin/redrive-cli replays
          bin/redrive-cli audit
        """);
    Thread.currentThread().join();
  }
}
