package dev.backstop.hosts;

import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.LocalPostgres;
import dev.backstop.testkit.LocalSqs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The entry point of {@code bin/hosts}. It starts the servers once, for all applications. */
public final class HostCheck {
  private HostCheck() {}

  /** Takes the directories of built applications. Exits with 0 only if all of them work. */
  public static void main(String[] args) throws IOException {
    boolean passed = true;
    System.out.println("Starting servers ...");
    try (LocalPostgres postgres = LocalPostgres.start();
        LocalKafka kafka = LocalKafka.start();
        LocalSqs sqs = LocalSqs.start()) {
      for (String directory : args) {
        HostApplication application = HostApplication.in(Path.of(directory));
        System.out.printf("%n%s%n  %s%n", application.name(), application.libraries());
        try (HostBroker broker =
            application.has("kafka-adapter")
                ? new HostTopics(kafka, application.name())
                : new HostQueues(sqs, application.name())) {
          passed &= check(application, broker, postgres.createDatabase());
        }
      }
    }
    System.out.println(passed ? "\nPASSED" : "\nFAILED");
    System.exit(passed ? 0 : 1);
  }

  private static boolean check(HostApplication application, HostBroker broker, String database)
      throws IOException {
    List<String> problems = new ArrayList<>(application.brokenLinks());
    try {
      new HostScenario(application, broker, database).run();
    } catch (Exception e) {
      problems.add(e.toString());
    }
    problems.addAll(application.loggedLinkageErrors());
    problems.forEach(problem -> System.out.println("  " + problem));
    System.out.println(problems.isEmpty() ? "  ok" : "  failed; its log is " + application.log());
    return problems.isEmpty();
  }
}
