package dev.backstop.cli;

import dev.backstop.cli.console.Console;
import dev.backstop.cli.console.ConsoleSettings;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.Screen;
import dev.backstop.postgres.PostgresStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "console",
    header = "Serve the web console, until it is stopped.",
    footer = {
      "  redrive-cli console",
      "  redrive-cli console --port 0 --read-only",
      "  BACKSTOP_CONSOLE_TOKEN=... redrive-cli console --bind 0.0.0.0 --allow-host dlq.example.com"
    })
final class ConsoleCommand extends Subcommand {
  private static final int POOL_SIZE = 6;

  @Option(names = "--port", paramLabel = "N", description = "Default: 8484. 0 picks a free one.")
  private int port = 8484;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "Default: 127.0.0.1. Any address but loopback needs BACKSTOP_CONSOLE_TOKEN.")
  private String bind = "127.0.0.1";

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      split = ",",
      description = "A host name to answer to, besides localhost and IP addresses.")
  private List<String> hosts = new ArrayList<>();

  @Option(names = "--read-only", description = "Refuse every change.")
  private boolean readOnly;

  @Override
  public Integer call() throws IOException {
    ConsoleSettings settings = settings();
    try (PostgresStore store = shared().openStore(POOL_SIZE);
        Console console = Console.start(store.triage(), settings)) {
      announce(console, settings);
      host().out().flush();
      new CountDownLatch(1).await();
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
    return ExitCode.OK;
  }

  private ConsoleSettings settings() {
    try {
      return ConsoleSettings.of(
          InetAddress.getByName(bind),
          port,
          host().variable(ConsoleSettings.TOKEN_VARIABLE).orElse(null),
          hosts,
          shared().operator(),
          readOnly);
    } catch (UnknownHostException e) {
      throw CommandErrors.invalid("--bind must be an address of this machine, not '" + bind + "'");
    } catch (IllegalArgumentException e) {
      throw CommandErrors.invalid(String.valueOf(e.getMessage()));
    }
  }

  private void announce(Console console, ConsoleSettings settings) {
    if (shared().json()) {
      new JsonObject()
          .put("url", console.link())
          .put("port", console.port())
          .put("readOnly", readOnly)
          .writeLine(host().out());
      return;
    }
    Screen screen = host().screen(host().out());
    screen.line("The %sconsole is at %s".formatted(readOnly ? "read-only " : "", console.link()));
    screen.say(
        (settings.tokenConfigured()
                ? "It asks for the value of " + ConsoleSettings.TOKEN_VARIABLE + "."
                : "The link is the key to it: keep it to yourself.")
            + " Ctrl-C stops it.");
    screen.flush();
  }
}
