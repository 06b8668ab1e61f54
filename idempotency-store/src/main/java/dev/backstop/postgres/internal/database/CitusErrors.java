package dev.backstop.postgres.internal.database;

import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/** Reads the failures that only Citus has. */
final class CitusErrors {
  // Where Citus finds that it has lost a worker. Only some of these failures get a code of their
  // own.
  private static final Set<String> CITUS_CONNECTIONS =
      Set.of(
          "adaptive_executor.c",
          "connection_management.c",
          "multi_copy.c",
          "placement_connection.c",
          "remote_commands.c",
          "remote_transaction.c");
  private static final Pattern LOST_WORKER =
      Pattern.compile(
          "failure on connection marked as essential|could not commit transaction|could not connect to any active"
              + "|failed to (?:COPY|complete COPY)|server closed the connection|connection not open"
              + "|no connection to the server|could not (?:receive|send) data|SSL (?:SYSCALL|connection)");

  private CitusErrors() {}

  /** A worker is part of the store, unlike the other end of a dblink. */
  static boolean isLostWorker(@Nullable ServerErrorMessage error) {
    if (error == null || !CITUS_CONNECTIONS.contains(String.valueOf(error.getFile()))) {
      return false;
    }
    String state = String.valueOf(error.getSQLState());
    return state.startsWith("08")
        || ((state.equals("XX000") || state.equals("58030"))
            && LOST_WORKER.matcher(String.valueOf(error.getMessage())).lookingAt());
  }
}
