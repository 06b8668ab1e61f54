package dev.backstop.sqs;

import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;

/**
 * What an error from SQS means. The code decides before the status does, since SQS answers
 * throttling with 400 or 403, as it does a missing right.
 */
final class SqsErrors {
  private static final Pattern THROTTLING = Pattern.compile("Throttl|RequestLimitExceeded");
  private static final Pattern KMS = Pattern.compile("(?i)\\bKMS");
  private static final Pattern CLOCK = Pattern.compile("RequestExpired|TooSkewed|InTheFuture");
  private static final Pattern ACCESS =
      Pattern.compile("AccessDenied|NotAuthorized|Token|Signature|Security|UnrecognizedClient");

  private SqsErrors() {}

  /** The cause and the remedy, as the rest of a sentence that starts with the queue. */
  static String describe(RuntimeException failure) {
    if (failure instanceof QueueDoesNotExistException) {
      return "does not exist. Create it, or correct the URL or the client's region.";
    }
    String meaning;
    if (failure instanceof AwsServiceException answer) {
      meaning = describeAnswer(answer);
    } else if (isTimeout(failure)) {
      meaning = "did not answer in time. Check the network, and the source of the credentials";
    } else {
      meaning = "cannot be reached. Check the client's endpoint, region and credentials";
    }
    return meaning + ": " + failure.getMessage();
  }

  /** Whether the same call may succeed in a moment, with nothing corrected. */
  static boolean passes(RuntimeException failure) {
    return isTimeout(failure)
        || (failure instanceof AwsServiceException answer
            && (isThrottling(answer) || answer.statusCode() >= 500));
  }

  /** The same for one entry of a batch. */
  static boolean passes(BatchResultErrorEntry entry) {
    return !Boolean.TRUE.equals(entry.senderFault())
        || THROTTLING.matcher(String.valueOf(entry.code())).find();
  }

  /** Whether SQS turned the caller away, which it will go on doing until someone corrects that. */
  static boolean deniesAccess(RuntimeException failure) {
    return failure instanceof AwsServiceException answer
        && !passes(answer)
        && (answer.statusCode() == 401
            || answer.statusCode() == 403
            || ACCESS.matcher(code(answer)).find());
  }

  private static String describeAnswer(AwsServiceException answer) {
    String code = code(answer);
    if (KMS.matcher(code).find()) {
      return isThrottling(answer)
          ? "is encrypted, and KMS is throttling its requests. Raise the queue's"
              + " KmsDataKeyReusePeriodSeconds or the KMS quota"
          : "cannot use its KMS key. Check that the key is enabled and that the caller may use it";
    } else if (isThrottling(answer)) {
      return "is throttling calls, because there are more than its quota allows. If that lasts,"
          + " lower the rate, or turn on high throughput for a FIFO queue";
    } else if (code.contains("OverLimit")) {
      return "has reached its limit of messages in flight. Lower concurrency, or raise the quota";
    } else if (CLOCK.matcher(code).find()) {
      return "refused the time of the request. Set this machine's clock";
    } else if (answer.statusCode() >= 500) {
      return "failed on the server's side, which usually passes";
    } else if (deniesAccess(answer)) {
      return "refused the credentials. Check that they are valid, and their IAM rights";
    }
    return "refused the call";
  }

  private static boolean isThrottling(AwsServiceException answer) {
    return answer.isThrottlingException() || THROTTLING.matcher(code(answer)).find();
  }

  private static boolean isTimeout(RuntimeException failure) {
    return failure instanceof ApiCallTimeoutException
        || failure instanceof ApiCallAttemptTimeoutException;
  }

  private static String code(AwsServiceException answer) {
    return answer.awsErrorDetails() == null
        ? ""
        : String.valueOf(answer.awsErrorDetails().errorCode());
  }
}
