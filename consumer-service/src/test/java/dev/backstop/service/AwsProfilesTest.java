package dev.backstop.service;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The AWS SDK loads these by name, for a profile that assumes a role or uses single sign-on. */
class AwsProfilesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "software.amazon.awssdk.services.sts.internal.StsProfileCredentialsProviderFactory",
        "software.amazon.awssdk.services.sso.auth.SsoProfileCredentialsProviderFactory",
        "software.amazon.awssdk.services.ssooidc.SsoOidcProfileTokenProviderFactory"
      })
  void theServiceBringsWhatTheProfileNeeds(String factory) {
    assertThatCode(() -> Class.forName(factory)).doesNotThrowAnyException();
  }
}
