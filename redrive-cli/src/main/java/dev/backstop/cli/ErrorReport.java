package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.BackstopException;
import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Text;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.triage.TriageException;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever went wrong into one line and an exit code. */
final class ErrorReport {
  private static final int MAX_LINE = 1000;

  private final ProcessEnvironment host;

  ErrorReport(ProcessEnvironment host) {
    this.host = host;
  }

  int badArguments(ParameterException e) {
    CommandLine line = e.getCommandLine();
    String message = String.valueOf(e.getMessage());
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().get(0);
      String what =
          word.startsWith("-")
              ? "Unknown option"
              : line.getParent() == null ? "Unknown command" : "Unexpected argument";
      Collection<String> known =
          word.startsWith("-")
              ? line.getCommandSpec().optionsMap().keySet()
              : line.getSubcommands().keySet();
      message =
          what
              + " '"
              + word
              + "'"
              + TypoSuggestions.closest(word, known)
                  .map(name -> ". Did you mean " + name + "?")
                  .orElse("");
    }
    return report(
        line,
        ExitCode.INVALID,
        HumanFormat.sentence(SharedOptions.withoutPasswords(message))
            + " See "
            + line.getCommandSpec().qualifiedName()
            + " --help.");
  }

  int failure(Exception e, CommandLine line) {
    if (host.variable("BACKSTOP_DEBUG").isPresent()) {
      e.printStackTrace(new PrintStream(host.err(), true, UTF_8));
    }
    Throwable failure =
        e instanceof UncheckedIOException unchecked ? requireNonNull(unchecked.getCause()) : e;
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof TriageException triage) {
      return report(line, ExitCode.of(triage.problem()), message);
    }
    if (failure instanceof StoreUnavailableException || failure instanceof StoreBusyException) {
      return report(line, ExitCode.UNAVAILABLE, message);
    }
    if (failure instanceof BackstopException) {
      return report(line, ExitCode.INVALID, message);
    }
    if (failure instanceof IOException) {
      return message.contains("Broken pipe")
          ? ExitCode.OUTPUT_CLOSED
          : report(
              line,
              ExitCode.UNAVAILABLE,
              "Reading or writing failed: " + message + ". Check the file and its disk.");
    }
    return report(
        line,
        ExitCode.BUG,
        "Failed unexpectedly: "
            + SharedOptions.withoutPasswords(failure.toString())
            + ". Run it again with BACKSTOP_DEBUG=1, and report the trace.");
  }

  int report(CommandLine line, int exitCode, String message) {
    boolean check = line.getCommand() instanceof CheckCommand;
    PrintStream err = new PrintStream(host.err(), true, UTF_8);
    err.print(
        (check ? "UNKNOWN" : Main.NAME)
            + ": "
            + Text.cut(Text.printable(message), MAX_LINE)
            + "\n");
    return check ? CheckCommand.UNKNOWN : exitCode;
  }
}
