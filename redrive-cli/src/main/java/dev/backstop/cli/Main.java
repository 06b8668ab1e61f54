package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.triage.Triage;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code redrive-cli}. */
@Command(
    name = Main.NAME,
    header = "Looks at Backstop's dead letters, and replays those that are safe.",
    footer = {
      "  export BACKSTOP_DB_URL=postgres://oncall@db.example.com/shop",
      "  redrive-cli causes",
      "  redrive-cli mark-fixed --cause 3fa9c1d2 --reason \"fixed in 4.2.1\"",
      "  redrive-cli redrive --cause 3fa9c1d2 --wait",
      "  redrive-cli redrive --help",
      "",
      "Exit codes:",
      "  0 done   1 a replay stopped or found trouble   2 bad input   3 not found",
      "  4 refused or not confirmed   5 database or broker unavailable   70 a bug"
    })
public final class Main {
  static final String NAME = "redrive-cli";

  final ProcessEnvironment host;
  @Mixin final SharedOptions shared;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = 200,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      order = 201,
      description = "Show the version.")
  boolean version;

  private Main(ProcessEnvironment host) {
    this.host = host;
    this.shared = new SharedOptions(host);
  }

  /** Runs one command and exits with its code. */
  public static void main(String[] args) {
    // Spares the start the reflection that these converters need.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.exit(run(ProcessEnvironment.system(), args));
  }

  static int run(ProcessEnvironment host, String... typed) {
    String[] args = helpAsOption(typed);
    CommandLine line = commandLine(host, Commands.neededFor(args));
    ErrorReport errors = new ErrorReport(host);
    if (Stream.of(args).anyMatch(arg -> arg.contains("\ufffd"))
        && !"UTF-8".equals(System.getProperty("native.encoding"))) {
      return errors.report(
          line,
          ExitCode.INVALID,
          "An argument has characters that this locale cannot pass on. Set LC_ALL=C.UTF-8.");
    }
    return line.setParameterExceptionHandler((e, unused) -> errors.badArguments(e))
        .setExecutionExceptionHandler((e, failed, unused) -> errors.failure(e, failed))
        .execute(args);
  }

  /** Reads no arguments as {@code --help}, and {@code help X} as {@code X --help}. */
  private static String[] helpAsOption(String[] args) {
    if (args.length > 0 && !args[0].equals("help")) {
      return args;
    }
    return Stream.concat(Stream.of(args).skip(1), Stream.of("--help")).toArray(String[]::new);
  }

  static CommandLine commandLine(ProcessEnvironment host, Set<String> commands) {
    CommandLine line = new CommandLine(new Main(host));
    commands.forEach(name -> line.addSubcommand(name, requireNonNull(Commands.ALL.get(name))));
    OptionValues.register(line);
    styleHelp(line);
    line.getCommandSpec().version(NAME + " " + version());
    return line.setExpandAtFiles(false) // a key may start with @
        .setUsageHelpLongOptionsMaxWidth(26)
        .setColorScheme(Help.defaultColorScheme(host.colour() ? Help.Ansi.ON : Help.Ansi.OFF))
        .setOut(new PrintWriter(new OutputStreamWriter(host.out(), UTF_8), true))
        .setErr(new PrintWriter(new OutputStreamWriter(host.err(), UTF_8), true));
  }

  private static void styleHelp(CommandLine line) {
    UsageMessageSpec usage = line.getCommandSpec().usageMessage();
    usage
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .synopsisHeading("%nUsage: ")
        .descriptionHeading("%n")
        .parameterListHeading("%n")
        .optionListHeading("%nOptions:%n")
        .commandListHeading("%nCommands:%n")
        .footerHeading("%nExamples:%n");
    line.getSubcommands().values().forEach(Main::styleHelp);
  }

  /** From the library's jar, since this class may run from a directory, which has no manifest. */
  private static String version() {
    return Objects.toString(Triage.class.getPackage().getImplementationVersion(), "(development)");
  }
}
