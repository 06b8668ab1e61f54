package dev.backstop.hosts;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * What a class file offers and what it uses. A member is written as its name and its descriptor,
 * since the JVM links by both.
 */
record ClassOutline(List<String> parents, Set<String> members, Set<Use> uses) {
  /** A use of a member, or of the class alone if {@code member} is empty. */
  record Use(String owner, String member) {}

  static ClassOutline read(InputStream classFile) throws IOException {
    ClassReader reader = new ClassReader(classFile);
    ClassOutline outline = new ClassOutline(new ArrayList<>(), new HashSet<>(), new HashSet<>());
    Stream.concat(Stream.ofNullable(reader.getSuperName()), Stream.of(reader.getInterfaces()))
        .forEach(
            parent -> {
              outline.parents.add(parent.replace('/', '.'));
              outline.use(parent, "");
            });
    reader.accept(outline.new MemberReader(), ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return outline;
  }

  private void use(String owner, String member) {
    // The compiler has checked what comes from the JDK, and arrays have no class file.
    if (!owner.startsWith("java/") && !owner.startsWith("[")) {
      uses.add(new Use(owner.replace('/', '.'), member));
    }
  }

  private final class MemberReader extends ClassVisitor {
    MemberReader() {
      super(Opcodes.ASM9);
    }

    @Override
    public @Nullable FieldVisitor visitField(
        int access, String name, String descriptor, String signature, Object value) {
      members.add(name + ":" + descriptor);
      return null;
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      members.add(name + ":" + descriptor);
      return new UseReader();
    }
  }

  private final class UseReader extends MethodVisitor {
    UseReader() {
      super(Opcodes.ASM9);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      use(owner, name + ":" + descriptor);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      use(owner, name + ":" + descriptor);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      use(type, "");
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
      if (type != null) {
        use(type, "");
      }
    }

    @Override
    public void visitLdcInsn(Object constant) {
      if (constant instanceof Type type && type.getSort() == Type.OBJECT) {
        use(type.getInternalName(), "");
      } else if (constant instanceof Handle method) {
        use(method.getOwner(), method.getName() + ":" + method.getDesc());
      }
    }

    /** A method reference is among the constants that its call site is made from. */
    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... constants) {
      Stream.of(constants).forEach(this::visitLdcInsn);
    }
  }
}
