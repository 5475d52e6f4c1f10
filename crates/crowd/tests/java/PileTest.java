package org.example.pile;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class PileTest {
    private Pile pile;
    private int unrelated;

    @BeforeEach
    void start() {
        pile = new Pile();
    }

    @Test
    void grows() {
        fill();
        assertAll(
            () -> assertEquals(1, pile.size()),
            () -> Assertions.assertEquals(
                "a",
                pile.peek()));
        if (pile.size() > 0) assertEquals(1, pile.size());
        assert pile != null;
    }

    @Test
    void assertsNothing() {
        fill();
    }

    @Nested
    class WhenEmpty {
        @Test
        void refuses() {
            assertThrows(IllegalStateException.class, () -> pile.peek(), "no top");
            assertThrows(IllegalStateException.class, pile::peek);
            IllegalStateException e = assertThrows(IllegalStateException.class, () -> {
                pile.load();
            });
            assertEquals("empty", e.getMessage());
        }
    }

    private void fill() {
        pile.push("a");
    }
}
