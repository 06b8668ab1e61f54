package dev.backstop.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The entry point of {@code redrive-cli}. */
@Command(name = "redrive-cli", mixinStandardHelpOptions = true)
public final class Main {
  final Host host;
  @Mixin final SharedOptions shared;

  private Main(Host host) {
    this.host = host;
    this.shared = new SharedOptions(host);
  }

  /** Runs one command and exits with its code. */
  public static void main(String[] args) {
    System.exit(run(Host.system(), args));
  }

  static int run(Host host, String... args) {
    CommandLine line = new CommandLine(new Main(host));
    Commands.ALL.forEach(line::addSubcommand);
    return line.execute(args);
  }
}
