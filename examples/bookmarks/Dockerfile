FROM python:3.13-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY bookmarks bookmarks
CMD ["flask", "--app", "bookmarks.app", "run", "--host", "0.0.0.0", "--port", "8080"]
