import { useEffect, useRef } from "react";

/** For what happens after an answer, by when the person may have closed the dialog or left the page. */
export function useIsMounted(): () => boolean {
  const isMounted = useRef(false);
  useEffect(() => {
    isMounted.current = true;
    return () => {
      isMounted.current = false;
    };
  }, []);
  return () => isMounted.current;
}
