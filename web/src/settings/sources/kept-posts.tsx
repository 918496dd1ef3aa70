import { Alert, Button, Fieldset, NativeSelect, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { postInWords, previewInWords } from "../../../../src/contract/post-words.ts";
import type { PostView } from "../../../../src/contract/posts.ts";
import { LIMITS } from "../../../../src/core/limits.ts";
import { api } from "../../api/client.ts";
import { explainFailure } from "../../api/failures.ts";
import { keys } from "../../api/keys.ts";
import { viewerZone } from "../../time/viewer-zone.ts";
import { instantInWords } from "../../time/words.ts";
import { Loaded } from "../../ui/states.tsx";
import { ValueView } from "../../ui/value-view.tsx";
import type { SourceValues } from "./source-values.ts";
import { definitionOfSource } from "./source-values.ts";

const REFRESH_MS = 3000;
const TYPING_PAUSE_MS = 250;

interface KeptPostsProps {
  source: string;
  values: SourceValues;
  onTake: (id: string) => void;
}

/** A source's latest posts, and what the form's values would make of one. */
export function KeptPosts({ source, values, onTake }: KeptPostsProps): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const query = useQuery({
    queryKey: keys.posts(source),
    queryFn: () => api.listPosts(source),
    refetchInterval: REFRESH_MS,
  });
  const posts = query.data?.data ?? [];
  const post = posts.find(({ id }) => id === chosen) ?? posts[0];
  // A post that comes later must not replace the one that is being worked on.
  if (post && post.id !== chosen) setChosen(post.id);
  return (
    <Fieldset legend="Latest posts" miw={0}>
      <Loaded query={query}>
        {() =>
          post ? (
            <Stack gap="sm">
              <NativeSelect
                label="Post"
                data={posts.map((each) => ({ value: each.id, label: labelOf(each) }))}
                value={post.id}
                onChange={(event) => setChosen(event.currentTarget.value)}
              />
              <Text size="sm" style={{ overflowWrap: "anywhere" }}>
                {postInWords(post)}
              </Text>
              <Mapped key={post.id} source={source} post={post} values={values} onTake={onTake} />
              <Text size="sm" fw={500}>
                As it came
              </Text>
              <Content source={source} id={post.id} />
            </Stack>
          ) : (
            <Text size="sm" c="dimmed">
              None has come in the last {LIMITS.postDaysKept} days. Send one, and see here what the mapping makes of it.
            </Text>
          )
        }
      </Loaded>
    </Fieldset>
  );
}

function labelOf({ received_at, method, outcome }: PostView): string {
  return `${instantInWords(Date.parse(received_at), viewerZone, Date.now())} · ${method} · ${outcome}`;
}

function Content({ source, id }: { source: string; id: string }): ReactNode {
  const query = useQuery({
    queryKey: [...keys.posts(source), id],
    queryFn: () => api.getPost(source, id),
    staleTime: Infinity,
  });
  return (
    <Loaded query={query}>
      {({ body, query, headers }) => <ValueView label="The post" value={{ body, query, headers }} />}
    </Loaded>
  );
}

function Mapped({ source, post, values, onTake }: KeptPostsProps & { post: PostView }): ReactNode {
  const [settled] = useDebouncedValue(values, TYPING_PAUSE_MS);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [...keys.posts(source), post.id, settled],
    queryFn: async () => api.previewPost(source, post.id, definitionOfSource(settled)),
    placeholderData: keepPreviousData,
    retry: false,
    gcTime: 0,
  });
  if (!data && !error) return null;
  const preview = error ? undefined : data;
  const isRefused = !preview || preview.outcome === "refused";
  return (
    <>
      <Alert role="status" color={isRefused ? "orange" : "teal"} py={6} px="sm" style={{ overflowWrap: "anywhere" }}>
        {(preview ? previewInWords(preview) : [explainFailure(error)]).map((line) => (
          <div key={line}>{line}</div>
        ))}
      </Alert>
      {preview && preview.events.length > 0 && <ValueView label="Its events" value={preview.events} />}
      {post.can_be_taken && (
        <Button
          variant="default"
          disabled={preview?.outcome !== "taken" || isPlaceholderData || settled !== values}
          onClick={() => onTake(post.id)}
        >
          Save, and take this post again
        </Button>
      )}
    </>
  );
}
