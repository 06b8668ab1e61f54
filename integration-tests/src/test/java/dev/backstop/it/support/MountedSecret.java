package dev.backstop.it.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A user and a password, laid out and replaced as the kubelet does with a secret's volume. */
public final class MountedSecret {
  private static final Path CURRENT = Path.of("..data");

  public final Path userFile;
  public final Path passwordFile;
  private final Path volume;

  public MountedSecret(Path volume, String user, String password) throws IOException {
    this.volume = volume;
    userFile = Files.createSymbolicLink(volume.resolve("username"), CURRENT.resolve("username"));
    passwordFile =
        Files.createSymbolicLink(volume.resolve("password"), CURRENT.resolve("password"));
    replace(user, password);
  }

  public void replace(String user, String password) throws IOException {
    Path version = Files.createTempDirectory(volume, "..version");
    Files.writeString(version.resolve("username"), user + "\n");
    Files.writeString(version.resolve("password"), password + "\n");
    Files.move(
        Files.createSymbolicLink(volume.resolve("..data_tmp"), version.getFileName()),
        volume.resolve(CURRENT),
        StandardCopyOption.ATOMIC_MOVE);
  }
}
