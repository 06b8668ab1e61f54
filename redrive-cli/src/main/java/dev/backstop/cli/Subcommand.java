package dev.backstop.cli;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command starts from. */
abstract class Subcommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  final ProcessEnvironment host() {
    return root().host;
  }

  final SharedOptions shared() {
    return root().shared;
  }

  private Main root() {
    return (Main) requireNonNull(spec).root().userObject();
  }
}
