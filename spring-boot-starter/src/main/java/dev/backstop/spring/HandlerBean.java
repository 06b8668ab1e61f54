package dev.backstop.spring;

import dev.backstop.BackstopException;
import dev.backstop.MessageHandler;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;

/**
 * A handler and its declared type, which a proxy or a lambda would hide.
 *
 * @param type tells the payload's class
 */
record HandlerBean(MessageHandler<?> handler, Type type) {

  /** The bean that the settings name; or else the one named like the consumer, or the only one. */
  static HandlerBean find(
      ConfigurableListableBeanFactory beans, String consumer, @Nullable String named) {
    List<String> all = List.of(beans.getBeanNamesForType(MessageHandler.class));
    String name = named != null ? named : all.size() == 1 ? all.get(0) : consumer;
    if (!beans.containsBean(name) || !(beans.getBean(name) instanceof MessageHandler<?> handler)) {
      throw new BackstopException(
          "No MessageHandler bean is named %s. Set backstop.consumers.%s.handler to the name of one; there are %s."
              .formatted(name, consumer, all.isEmpty() ? "none" : all));
    }
    Class<?> target = AopProxyUtils.ultimateTargetClass(handler);
    boolean tellsPayload =
        !ResolvableType.forClass(target).as(MessageHandler.class).hasUnresolvableGenerics();
    return new HandlerBean(
        handler,
        tellsPayload || !beans.containsBeanDefinition(name)
            ? target
            : beans.getMergedBeanDefinition(name).getResolvableType().getType());
  }
}
