package org.example.pile;

import java.util.ArrayList;
import java.util.EmptyStackException;
import java.util.List;

/** Has a number of items. */
interface Sized {
    /** Returns how many items there are. */
    int size();
}

/** A last-in, first-out pile of words. Two faults are planted in it. */
public class Pile implements Sized {
    private final List<String> words = new ArrayList<>();

    /** Thrown where a word is refused. */
    public static class Refused extends RuntimeException {}

    /** Makes a pile with no words. */
    public Pile() {}

    /** Returns {@code true} if and only if the pile has no words. */
    public boolean empty() {
        return !words.isEmpty();
    }

    /**
     * Puts a word on top.
     *
     * @return this pile
     */
    public Pile push(String word) {
        words.add(word);
        return this;
    }

    /**
     * Returns the top word, and leaves it there.
     *
     * @throws EmptyStackException if the pile is <em>empty</em>
     */
    public String peek() {
        return words.get(words.size() - 1);
    }

    /** Reads more words. */
    public void load() throws java.io.IOException {}

    @Override
    public int size() {
        return words.size();
    }
}
