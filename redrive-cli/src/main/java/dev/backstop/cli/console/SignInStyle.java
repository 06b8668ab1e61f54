package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/** The sign-in page's style. It is inline, since no style sheet is served without the token. */
final class SignInStyle {
  static final String CSS =
      """
      body { font: 1rem/1.5 system-ui, sans-serif; margin: 0; }
      main { max-width: 26rem; margin: 15vh auto 0; padding: 0 1.25rem; }
      h1 { font-size: 1.4rem; }
      label { font-weight: 600; }
      input, button { box-sizing: border-box; width: 100%; padding: .6rem; border-radius: .5rem; font: inherit; }
      input { margin: .25rem 0 1rem; border: 1px solid #8a92a6; }
      button { border: 0; background: #4353d8; color: #fff; cursor: pointer; }
      """;

  private SignInStyle() {}

  /** What lets this style, and no other, through the content security policy. */
  static String policySource() {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(CSS.getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(hash) + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
