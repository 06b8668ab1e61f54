package dev.backstop.cli;

import dev.backstop.cli.text.Text;
import dev.backstop.postgres.PayloadCipher;
import dev.backstop.postgres.TinkCipher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options, shared by every command, that give the keys of what is stored encrypted. */
final class KeysetOptions {
  @Option(
      names = "--keyset",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      order = 104,
      description = "The Tink keyset of what is stored encrypted. Default: BACKSTOP_KEYSET_FILE.")
  private @Nullable String file;

  @Option(
      names = "--kms-key",
      paramLabel = "URI",
      scope = ScopeType.INHERIT,
      order = 105,
      description = "The KMS key that wraps the keyset. Default: BACKSTOP_KMS_KEY_URI.")
  private @Nullable String kmsKey;

  private final ProcessEnvironment host;

  KeysetOptions(ProcessEnvironment host) {
    this.host = host;
  }

  /** Reads no file and calls no KMS until a value needs it. */
  Optional<PayloadCipher> cipher() {
    Optional<String> uri =
        Optional.ofNullable(kmsKey).or(() -> host.variable("BACKSTOP_KMS_KEY_URI"));
    Optional<String> keyset =
        Optional.ofNullable(file).or(() -> host.variable("BACKSTOP_KEYSET_FILE"));
    if (uri.isPresent() && keyset.isEmpty()) {
      throw CommandErrors.invalid(
          "A KMS key only unwraps a keyset. Pass --keyset FILE too, or set BACKSTOP_KEYSET_FILE.");
    }
    return keyset.map(
        name ->
            CommandErrors.invalidIfRefused(
                () ->
                    uri.isPresent()
                        ? TinkCipher.fromWrappedKeyset(Path.of(name), uri.get())
                        : TinkCipher.fromKeyset(Path.of(name))));
  }

  void require() {
    if (cipher().isEmpty()) {
      throw CommandErrors.invalid(
          "No keyset is given. Pass --keyset FILE, or set BACKSTOP_KEYSET_FILE.");
    }
  }

  /** What a suggested command needs to have the same keys. */
  List<String> words() {
    List<String> words = new ArrayList<>();
    if (file != null) {
      words.add(Text.option("--keyset", file));
    }
    if (kmsKey != null) {
      words.add(Text.option("--kms-key", kmsKey));
    }
    return words;
  }
}
