package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.spi.DurationText;
import dev.backstop.spi.Hashes;
import dev.backstop.triage.PayloadEditor;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Edits a payload by passing it through a shell command, from standard input to output. */
final class FilterProgram implements PayloadEditor {
  private static final int MAX_ERROR_BYTES = 300;

  private final String command;
  private final Duration timeout;

  FilterProgram(String command, Duration timeout) {
    if (command.isBlank()) {
      throw CommandErrors.invalid(
          "--through is empty. Give a command such as \"jq -c '.n += 1'\".");
    }
    this.command = command;
    this.timeout = timeout;
  }

  /** The command itself may hold personal data. */
  @Override
  public String description() {
    return "program sha256=" + HexFormat.of().toHexDigits(Hashes.digest(command.getBytes(UTF_8)));
  }

  @Override
  public byte[] apply(byte[] payload) throws IOException {
    // The shell outlives its background jobs, which as orphans could not be found and ended.
    Process process = new ProcessBuilder("sh", "-c", "trap wait EXIT; " + command).start();
    try {
      return withoutAddedLineBreak(payload, outputOf(process, payload));
    } catch (TimeoutException e) {
      throw new IOException(
          "the program had not ended after %s; mend it, or raise --timeout"
              .formatted(DurationText.format(timeout)),
          e);
    } catch (ExecutionException e) {
      throw new IOException("the program's output could not be read; mend the program", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the wait for the program was interrupted", e);
    } finally {
      if (process.isAlive()) {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  private byte[] outputOf(Process process, byte[] payload)
      throws IOException, InterruptedException, ExecutionException, TimeoutException {
    long deadline = System.nanoTime() + timeout.toNanos();
    // Each pipe has a thread, since a program may fill one before it reads or closes another.
    FutureTask<byte[]> errors = inBackground(() -> firstOf(process.getErrorStream()));
    FutureTask<byte[]> output =
        inBackground(() -> process.getInputStream().readNBytes(EditCommand.MAX_BYTES + 1));
    startThread(() -> feed(process, payload));

    byte[] bytes = output.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    if (bytes.length > EditCommand.MAX_BYTES) {
      throw new IOException("the program wrote more than 16 MiB, the limit for an edit; mend it");
    }
    if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      throw new TimeoutException();
    }
    if (process.exitValue() != 0) {
      String said =
          new String(errors.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS), UTF_8).strip();
      throw new IOException(
          "the program exited with %d%s; mend it, or narrow the filter"
              .formatted(process.exitValue(), said.isEmpty() ? "" : " (" + said + ")"));
    }
    if (bytes.length == 0 && payload.length > 0) {
      throw new IOException(
          "the program wrote nothing; to leave a payload as it is, it must write it back");
    }
    if (EditCheck.isJson(payload) && !EditCheck.isJson(bytes)) {
      throw new IOException(
          "the program was given JSON and wrote something that is not JSON; mend it, or use 'edit ID --file' if that is meant");
    }
    return bytes;
  }

  /** Tools such as jq end their output with one. It means nothing in JSON, but may elsewhere. */
  private static byte[] withoutAddedLineBreak(byte[] before, byte[] after) {
    return endsLine(after) && !endsLine(before) && EditCheck.isJson(after)
        ? Arrays.copyOf(after, after.length - 1)
        : after;
  }

  private static boolean endsLine(byte[] bytes) {
    return bytes.length > 0 && bytes[bytes.length - 1] == '\n';
  }

  private static void feed(Process process, byte[] payload) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(payload);
    } catch (IOException closedEarly) {
      // A program need not read its input. Its exit code says whether it worked.
    }
  }

  private static byte[] firstOf(InputStream errors) throws IOException {
    byte[] first = errors.readNBytes(MAX_ERROR_BYTES);
    errors.transferTo(OutputStream.nullOutputStream());
    return first;
  }

  private static FutureTask<byte[]> inBackground(Callable<byte[]> read) {
    FutureTask<byte[]> task = new FutureTask<>(read);
    startThread(task);
    return task;
  }

  private static void startThread(Runnable work) {
    Thread thread = new Thread(work, "filter-program");
    thread.setDaemon(true);
    thread.start();
  }
}
