package dev.backstop.benchmarks.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Objects;
import org.slf4j.LoggerFactory;

/**
 * A contender's JVM. It reads one command a line and answers each with a number: a {@link RunSpec}
 * as JSON starts it, and the others are named here. It ends with its input.
 */
public final class ContenderMain {
  /** Ends the run, and answers how many SQS calls it made. */
  public static final String STOP = "stop";

  /** Answers the bytes in use after a full collection. */
  public static final String HEAP = "heap";

  /** Answers the milliseconds that the JIT compiler has worked. */
  public static final String COMPILING = "compiling";

  /** Starts a flight recording. */
  public static final String START_PROFILE = "start profile";

  /** Ends it, and adds it to the file whose path follows. */
  public static final String END_PROFILE = "end profile ";

  /** Marks an answer, since a JVM's flags may make it print other lines. */
  public static final String ANSWER = "answer ";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Profiler profiler = new Profiler();
  private AutoCloseable running = () -> {};

  private ContenderMain() {}

  /** Serves commands until the input ends. */
  public static void main(String[] args) {
    PrintStream answers = System.out;
    System.setOut(System.err);
    ContenderMain contender = new ContenderMain();
    try (BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      for (String line = commands.readLine(); line != null; line = commands.readLine()) {
        answers.println(ANSWER + contender.perform(line));
        answers.flush();
      }
    } catch (Exception | LinkageError e) {
      LoggerFactory.getLogger(ContenderMain.class).error("The contender failed.", e);
      System.exit(1);
    }
    System.exit(0);
  }

  private long perform(String command) throws Exception {
    if (command.equals(STOP)) {
      running.close();
      return SqsClients.takeCalls();
    }
    if (command.equals(COMPILING)) {
      return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }
    if (command.equals(START_PROFILE)) {
      profiler.start();
      return 0;
    }
    if (command.startsWith(END_PROFILE)) {
      profiler.end(Path.of(command.substring(END_PROFILE.length())));
      return 0;
    }
    if (command.equals(HEAP)) {
      ManagementFactory.getMemoryMXBean().gc();
      // As of the collection's end: by now the contender has allocated again.
      return ManagementFactory.getMemoryPoolMXBeans().stream()
          .map(pool -> pool.getCollectionUsage())
          .filter(Objects::nonNull)
          .mapToLong(usage -> usage.getUsed())
          .sum();
    }
    RunSpec spec = JSON.readValue(command, RunSpec.class);
    running = spec.contender().start(spec);
    return 0;
  }
}
