package org.example.pile;

import static org.junit.Assert.*;

import org.junit.Test;

/* Written in EvoSuite's manner: it records what Pile does, faults included. */
public class Pile_ESTest {

  @Test(timeout = 4000)
  public void test0()  throws Throwable  {
      Pile pile0 = new Pile();
      assertFalse(pile0.empty());
      assertEquals(0, pile0.size());
  }

  @Test(timeout = 4000)
  public void test1()  throws Throwable  {
      Pile pile0 = new Pile();
      // Undeclared exception!
      try { 
        pile0.peek();
        fail("Expecting exception: IndexOutOfBoundsException");
      
      } catch(IndexOutOfBoundsException e) {
         //
         // Index -1 out of bounds for length 0
         //
      }
  }

  @Test(timeout = 4000)
  public void test2()  throws Throwable  {
      Pile pile0 = new Pile();
      String string0 = pile0.push("</script><b>é").peek();
      assertNotNull(string0);
  }
}
