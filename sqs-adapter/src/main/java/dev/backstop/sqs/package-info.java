/** Reads from and sends to Amazon SQS. Start at {@link dev.backstop.sqs.SqsSource}. */
@NullMarked
package dev.backstop.sqs;

import org.jspecify.annotations.NullMarked;
