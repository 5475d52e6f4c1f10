import static org.junit.Assert.*;

import org.junit.Test;

public class Qualification {
    @Test
    public void first() {
        Shelf shelf = new Shelf();
        assertEquals(false, shelf.isEmpty());
    }

    @Test
    public void second() {
        Shelf shelf = new Shelf();
        shelf.add("atlas");
        assertEquals(1, shelf.size());
    }

    @Test
    public void third() {
        Shelf shelf = new Shelf();
        shelf.add("atlas");
        try {
            shelf.insert(3, "novel");
            fail("Expecting exception: IllegalArgumentException");
        } catch (IllegalArgumentException e) {
        }
    }
}

/** A row of book titles, numbered from 0. */
class Shelf {
    /** Makes a shelf that holds no titles. */
    Shelf() {}

    /** Returns {@code true} if the shelf holds no titles. */
    native boolean isEmpty();

    /** Returns how many titles the shelf holds. */
    native int size();

    /** Puts a title after the last one. */
    native void add(String title);

    /**
     * Puts a title at a position, and moves the later ones along.
     *
     * @throws IllegalArgumentException if the title is null or empty
     * @throws IndexOutOfBoundsException if the position is below 0 or above {@link #size()}
     */
    native void insert(int position, String title);
}
