/**
 * What Backstop's own CLI, service and starter need from the SQS adapter. It is not for
 * applications, and may change in any release.
 */
@NullMarked
package dev.backstop.sqs.spi;

import org.jspecify.annotations.NullMarked;
