package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.cli.text.JsonObject;
import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    header = "Print a completion script for bash or zsh.",
    footer = "  source <(redrive-cli completion)")
final class CompletionCommand extends TriageCommand {
  @Override
  int run() throws IOException {
    String script = AutoComplete.bash(Main.NAME, Main.commandLine(host(), Commands.ALL.keySet()));
    if (shared().json()) {
      json(new JsonObject().put("script", script));
    } else {
      out().write(script.getBytes(UTF_8));
    }
    return ExitCode.OK;
  }
}
