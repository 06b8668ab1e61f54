package dev.backstop.internal.policy;

import dev.backstop.FailureKind;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.StoredText;
import dev.backstop.spi.WriteFailedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts any exception into words that are bounded, redacted and fit to store. */
public final class FailureText {
  private static final int MAX_REASON = 2_000;
  private static final int MAX_SUMMARY = 400;
  private static final int MAX_STACK_TRACE = 8_000;
  private static final int MAX_READABLE_VIEW = 16_000;
  private static final int MAX_FRAMES = 16;
  private static final int MAX_UNREDACTED = 100_000;
  private static final Pattern CONSTRAINT =
      Pattern.compile(
          "^[^\\n]*?(?:column \"([^\"\\n]+)\"[^\\n]*not-null|constraint \"([^\"\\n]+)\")");
  private static final Pattern LIBRARY =
      Pattern.compile(
          "(javax?|jakarta|jdk|sun|com\\.sun|kotlin|scala|com\\.fasterxml|tools\\.jackson|com\\.zaxxer|com\\.google|okhttp3|retrofit2|feign|reactor|software\\.amazon"
              + "|io\\.(apicurio|confluent|micrometer|netty|grpc|github\\.resilience4j)|org\\.(apache|hibernate|jdbi|jooq|postgresql|springframework)"
              + "|dev\\.backstop\\.(internal|spi|postgres|kafka|sqs|spring\\.internal))\\..*|dev\\.backstop\\.[A-Z].*|.*\\$\\$.*");

  private static final Pattern RUNTIME =
      Pattern.compile("dev\\.backstop\\.internal\\..*|java\\.lang\\.(Virtual)?Thread");
  // Jackson pads each position with a note about its own settings.
  private static final Pattern JSON_POSITION =
      Pattern.compile("\n?( at )\\[Source: REDACTED \\([^)]{0,80}\\); ([^\\]]{0,80})]");

  private final Hashes hashes;
  private final UnaryOperator<String> redact;

  /** Words for the consumer with these hashes. */
  public FailureText(Hashes hashes, UnaryOperator<String> redact) {
    this.hashes = hashes;
    this.redact = redact;
  }

  /** Describes an exception. */
  public Failure of(FailureKind kind, Throwable failure) {
    List<Throwable> chain = Causes.chain(failure);
    String summary = StoredText.of(summary(chain), MAX_SUMMARY);
    return new Failure(
        kind,
        hashes.cause(kind, summary),
        summary,
        redacted(reason(chain), MAX_REASON),
        redacted(stackTrace(chain), MAX_STACK_TRACE));
  }

  /** Describes a failure that the runtime found itself. */
  public Failure of(FailureKind kind, String summary, String reason) {
    return new Failure(kind, hashes.cause(kind, summary), summary, reason, "");
  }

  /** The user's own words, fit to store. */
  public String redacted(String text) {
    return redacted(text, MAX_REASON);
  }

  /** A payload's readable view, fit to store. It is cut last, or a secret might be cut in two. */
  public String readableView(String text) {
    return redacted(StoredText.of(text, MAX_UNREDACTED), MAX_READABLE_VIEW);
  }

  /** Leaves out line numbers and messages, so that a cause outlives a deployment and its data. */
  private static String summary(List<Throwable> chain) {
    Throwable outer = chain.get(0);
    Optional<SQLException> sql = Causes.sqlFailure(outer);
    String what =
        sql.map(FailureText::sqlSummary)
            .or(() -> Causes.find(outer, HttpAnswer.class).map(FailureText::messageOf))
            .orElseGet(() -> chain.get(chain.size() - 1).getClass().getName());
    String statement =
        Causes.find(outer, WriteFailedException.class)
            .map(WriteFailedException::statement)
            .orElse("");
    if (!statement.isEmpty()) {
      return what
          + " in "
          + statement.strip().replaceAll("'[^']*'|\\b\\d+\\b", "?").replaceAll("\\s+", " ");
    }
    for (int i = chain.size() - 1; i >= 0; i--) {
      for (StackTraceElement frame : Causes.frames(chain.get(i))) {
        if (!LIBRARY.matcher(frame.getClassName()).matches()) {
          return what
              + " at "
              + frame.getClassName()
              + "."
              + frame.getMethodName().replaceFirst("^lambda\\$(.*)\\$\\d+$", "$1");
        }
      }
    }
    return what;
  }

  private static String sqlSummary(SQLException failure) {
    Matcher constraint = CONSTRAINT.matcher(messageOf(failure));
    boolean named = failure.getSQLState().startsWith("23") && constraint.find();
    return "SQLSTATE "
        + failure.getSQLState()
        + (named
            ? " on " + Objects.requireNonNullElse(constraint.group(1), constraint.group(2))
            : "");
  }

  private static String reason(List<Throwable> chain) {
    Throwable outer = chain.get(0);
    Throwable root = chain.get(chain.size() - 1);
    String reason = headline(outer);
    return chain.size() == 1 || (!messageOf(root).isEmpty() && reason.contains(messageOf(root)))
        ? reason
        : reason + "; caused by " + headline(root);
  }

  private static String headline(Throwable link) {
    String message = messageOf(link);
    String type = link.getClass().getName();
    boolean speaksForItself =
        link instanceof PermanentException
            || link instanceof TransientException
            || (type.startsWith("dev.backstop.") && LIBRARY.matcher(type).matches());
    String name = type.substring(type.lastIndexOf('.') + 1);
    return message.isBlank() ? name : speaksForItself ? message : name + ": " + message;
  }

  /** Caps each link, so that the root cause survives a deep chain. */
  private String stackTrace(List<Throwable> chain) {
    List<Throwable> links = new ArrayList<>(chain);
    if (links.size() > 4) {
      links.subList(2, links.size() - 2).clear();
    }
    StringBuilder trace = new StringBuilder();
    for (Throwable link : links) {
      StringBuilder part =
          new StringBuilder(link.getClass().getName())
              .append(": ")
              .append(redacted(messageOf(link), 500));
      StackTraceElement[] frames = aboveRuntime(Causes.frames(link));
      for (int i = 0; i < Math.min(frames.length, MAX_FRAMES); i++) {
        part.append("\n\tat ").append(frames[i]);
      }
      if (frames.length > MAX_FRAMES) {
        part.append("\n\t... ").append(frames.length - MAX_FRAMES).append(" more");
      }
      trace
          .append(trace.length() == 0 ? "" : "\nCaused by: ")
          .append(StoredText.of(part.toString(), MAX_STACK_TRACE / links.size() - 20));
    }
    return trace.toString();
  }

  /** The frames that called the handler are the same each time, and would be most of a row. */
  private static StackTraceElement[] aboveRuntime(StackTraceElement[] frames) {
    int end = frames.length;
    while (end > 0 && RUNTIME.matcher(frames[end - 1].getClassName()).matches()) {
      end--;
    }
    return end == 0 ? frames : Arrays.copyOf(frames, end);
  }

  private String redacted(String text, int maxLength) {
    try {
      return StoredText.of(redact.apply(text), maxLength);
    } catch (RuntimeException | Error e) {
      return "(withheld: redact threw " + e.getClass().getName() + ")";
    }
  }

  private static String messageOf(Throwable link) {
    try {
      String message = StoredText.of(Objects.toString(link.getMessage(), ""), MAX_UNREDACTED);
      return JSON_POSITION.matcher(message).replaceAll("$1$2");
    } catch (RuntimeException | Error e) {
      return "(getMessage threw " + e.getClass().getName() + ")";
    }
  }
}
