package dev.backstop.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Every command by its name, in the order of the help. */
final class Commands {
  static final Map<String, Class<?>> ALL = new LinkedHashMap<>();

  static {
    ALL.put("status", StatusCommand.class);
    ALL.put("causes", CausesCommand.class);
    ALL.put("find", FindCommand.class);
    ALL.put("list", ListCommand.class);
    ALL.put("show", ShowCommand.class);
    ALL.put("retry", RetryCommand.class);
    ALL.put("give-up", GiveUpCommand.class);
    ALL.put("rehearse", RehearseCommand.class);
    ALL.put("mark-fixed", MarkFixedCommand.class);
    ALL.put("withdraw-fix", WithdrawFixCommand.class);
    ALL.put("approve", ApproveCommand.class);
    ALL.put("resolve", ResolveCommand.class);
    ALL.put("edit", EditCommand.class);
    ALL.put("lift-cap", LiftCapCommand.class);
    ALL.put("redrive", RedriveCommand.class);
    ALL.put("redrives", RedrivesCommand.class);
    ALL.put("reconcile", ReconcileCommand.class);
    ALL.put("reprocess", ReprocessCommand.class);
    ALL.put("replays", ReplaysCommand.class);
    ALL.put("cancel", CancelCommand.class);
    ALL.put("discard", DiscardCommand.class);
    ALL.put("erase", EraseCommand.class);
    ALL.put("pause", PauseCommand.class);
    ALL.put("resume", ResumeCommand.class);
    ALL.put("outbox", OutboxCommand.class);
    ALL.put("export", ExportCommand.class);
    ALL.put("import", ImportCommand.class);
    ALL.put("audit", AuditCommand.class);
    ALL.put("check", CheckCommand.class);
    ALL.put("consumer", ConsumerCommand.class);
    ALL.put("encrypt", EncryptCommand.class);
    ALL.put("decrypt", DecryptCommand.class);
    ALL.put("migrate", MigrateCommand.class);
    ALL.put("console", ConsoleCommand.class);
    ALL.put("completion", CompletionCommand.class);
  }

  private Commands() {}

  /** The command that these arguments run, or else all: describing each one slows the start. */
  static Set<String> neededFor(String... args) {
    for (int i = 0; i < args.length; i++) {
      if (ALL.containsKey(args[i])) {
        return Set.of(args[i]);
      }
      if (SharedOptions.WITH_VALUE.contains(args[i])) {
        i++;
      } else if (!args[i].equals("--json") && !args[i].contains("=")) {
        break;
      }
    }
    return ALL.keySet();
  }
}
