import { apiErrorMessage } from '@/components/ui/api-error';
import type { ImportReport } from '@/core/importers/report';

const NOT_SENT = 'It could not be read, or the server could not be reached.';

/** Sends the file as it is, straight from the disk. XMLHttpRequest, because fetch does not report upload progress. */
export function uploadFile(
  file: File,
  query: Record<string, string>,
  onProgress: (sentBytes: number) => void,
): Promise<ImportReport> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', `/api/v1/captures?${new URLSearchParams(query)}`);
    request.setRequestHeader('content-type', 'application/octet-stream');
    request.responseType = 'json';
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onerror = () => reject(new Error(NOT_SENT));
    request.onload = () => {
      if (request.status === 200 && request.response) resolve(request.response);
      else reject(new Error(apiErrorMessage(request.status, request.response)));
    };
    request.send(file);
  });
}
