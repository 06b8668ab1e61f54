package dev.backstop.benchmarks.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The CPU time of PostgreSQL servers on this Linux machine, with that of their ended sessions. */
final class ServerCpu {
  private static final double MICROS_PER_TICK = 10_000;

  private final List<ProcessHandle> postmasters;

  /** From the id of each server's first process. */
  ServerCpu(List<Long> pids) {
    postmasters =
        pids.stream()
            .map(
                pid ->
                    ProcessHandle.of(pid)
                        .filter(process -> name(process).equals("postgres"))
                        .orElseThrow(
                            () -> new IllegalStateException("a server is not on this machine")))
            .toList();
  }

  double micros() {
    return MICROS_PER_TICK
        * postmasters.stream()
            .flatMap(postmaster -> Stream.concat(Stream.of(postmaster), postmaster.children()))
            .mapToLong(ServerCpu::ticks)
            .sum();
  }

  private static String name(ProcessHandle process) {
    return read(process, "comm").strip();
  }

  /** The sum of utime, stime, cutime and cstime. */
  private static long ticks(ProcessHandle process) {
    String stat = read(process, "stat");
    if (stat.isEmpty()) {
      return 0;
    }
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return IntStream.rangeClosed(11, 14).mapToLong(i -> Long.parseLong(fields[i])).sum();
  }

  private static String read(ProcessHandle process, String file) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid(), file));
    } catch (IOException ended) {
      return "";
    }
  }
}
