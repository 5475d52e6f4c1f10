package reenact.phone.trace;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Makes the methods of a class report their calls, and knows each by its number. */
public final class Probes {
  private static final String CALLS = "reenact/phone/hooks/Calls";

  private final List<List<String>> methods = new ArrayList<>();

  /** A method or a class that the probes would make too large for the JVM stays as it is. */
  public byte[] addTo(byte[] plain) {
    Set<String> tooLong = new HashSet<>();
    while (true) {
      try {
        return addTo(plain, tooLong);
      } catch (MethodTooLargeException large) {
        if (!tooLong.add(large.getMethodName() + large.getDescriptor())) {
          return plain;
        }
      } catch (ClassTooLargeException large) {
        return plain;
      }
    }
  }

  synchronized int count() {
    return methods.size();
  }

  /** Its class, name, descriptor and source file. */
  synchronized List<String> names(int method) {
    return methods.get(method);
  }

  private byte[] addTo(byte[] plain, Set<String> leftOut) {
    ClassReader reader = new ClassReader(plain);
    ClassNode type = new ClassNode();
    reader.accept(type, 0);
    for (MethodNode method : type.methods) {
      boolean isConverters = method.name.startsWith("$d2j$");
      boolean hasCode = method.instructions.size() > 0;
      if (hasCode && !isConverters && !leftOut.contains(method.name + method.desc)) {
        wrap(method, number(type, method));
      }
    }
    ClassWriter writer = new ClassWriter(reader, 0);
    type.accept(writer);
    return writer.toByteArray();
  }

  private synchronized int number(ClassNode type, MethodNode method) {
    String file = Objects.requireNonNullElse(type.sourceFile, "");
    methods.add(List.of(type.name.replace('/', '.'), method.name, method.desc, file));
    return methods.size() - 1;
  }

  private static void wrap(MethodNode method, int number) {
    InsnList code = method.instructions;
    for (AbstractInsnNode instruction : code.toArray()) {
      if (instruction.getOpcode() >= Opcodes.IRETURN && instruction.getOpcode() <= Opcodes.RETURN) {
        code.insertBefore(instruction, probe("exit", number));
      }
    }
    LabelNode start = new LabelNode();
    LabelNode handler = new LabelNode();
    code.insert(start);
    code.insert(probe("enter", number));
    code.add(handler);
    code.add(probe("unwind", number));
    code.add(new InsnNode(Opcodes.ATHROW));
    method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
    method.maxStack += 2;
  }

  private static InsnList probe(String name, int number) {
    InsnList probe = new InsnList();
    probe.add(new LdcInsnNode(number));
    probe.add(new MethodInsnNode(Opcodes.INVOKESTATIC, CALLS, name, "(I)V", false));
    return probe;
  }
}
